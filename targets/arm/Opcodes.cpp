// What the names of ARM's opcodes say of them.

#include "targets/arm/ARM.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include <set>

using namespace llvm;

namespace regproof::targets::arm {

/// An MVE instruction ends in a predicate and the value of the lanes that it
/// turns off, of which there are none if it is not predicated.
static bool isUnusedInactive(const OperandView &I, unsigned Index) {
  return Index >= 4 && Index + 1 == I.numOperands() &&
         I.operand(Index)->isTied() && I.isImm(Index - 3) &&
         I.isZero(Index - 3) && I.isZero(Index - 2);
}

/// The loop counter in a predicate only keeps the instruction in its loop.
static bool isUnread(const OperandView &I, unsigned Index) {
  const MCInstrDesc &Desc = I.operand(Index)->getParent()->getDesc();
  const TargetRegisterInfo &TRI =
      *I.function().getSubtarget().getRegisterInfo();
  int Class =
      Index < Desc.getNumOperands() ? Desc.operands()[Index].RegClass : -1;
  return isUnusedInactive(I, Index) ||
         (Index >= 2 && I.isImm(Index - 2) && Class >= 0 &&
          TRI.getRegClassName(TRI.getRegClass(Class)) == StringRef("GPRlr"));
}

/// A byte that is rotated by an even number of places.
static bool isRotatedByte(unsigned, int64_t Number) {
  return any_of(seq(16), [&](int Half) {
    return rotl<uint32_t>(Number, 2 * Half) < 256;
  });
}

/// A byte that is shifted or repeated.
static bool isThumbByte(unsigned, int64_t Wide) {
  uint32_t Number = Wide, Low = Number & 255, Second = Number & 0xff00;
  return Number == Low * 0x00010001 || Number == Low * 0x01010101 ||
         Number == Second * 0x00010001 || Number >> countr_zero(Number) < 256;
}

template <int Least, int Most, int Step = 1>
static bool isWithin(unsigned, int64_t N) {
  return Least <= N && N <= Most && N % Step == 0;
}

/// For the narrow forms of Thumb.
static ImmediateTest narrowTest(StringRef Name) {
  return matches(Name, "t???i3")                       ? isWithin<0, 7>
         : matches(Name, "t???i8 t?[DT]Rspi tADDrSPi") ? isWithin<0, 255>
         : matches(Name, "t???spi")                    ? isWithin<0, 127>
         : matches(Name, "t?[DT]R*i")                  ? isWithin<0, 31>
                                                       : nullptr;
}

static ImmediateTest immediateTest(StringRef Name) {
  if (matches(Name, "t[A-Z]* !tBcc"))
    return narrowTest(Name);
  if (matches(Name, "t2?[DT]RDi8"))
    return isWithin<-1020, 1020, 4>;
  if (matches(Name, "t2*_PRE t2*_POST t2*_preidx"))
    return isWithin<-255, 255>;
  if (matches(Name, "t2[LS][DT]R*s *XT[BH]"))
    return isWithin<0, 3>;
  if (matches(Name, "[LS][DT]R[HD] LDRS[HB]"))
    return isWithin<0, 511>;
  if (Name.ends_with("spImm12"))
    return isWithin<0, 4095>;
  if (matches(Name, "t2???spImm"))
    return isThumbByte;
  if (matches(Name, "*BFC"))
    return [](unsigned, int64_t N) { return isShiftedMask_32(~uint32_t(N)); };
  bool IsThumb = Name.consume_front("t2");
  if (Name.ends_with("i16"))
    return [](unsigned, int64_t N) { return isUInt<16>(N); };
  if (Name.ends_with("i12") && IsThumb)
    return [](unsigned, int64_t N) { return isUInt<12>(N); };
  // LLVM gives these a negative offset as an unsigned word.
  if (Name.ends_with("_PRE_IMM"))
    return [](unsigned, int64_t N) {
      return std::abs(int64_t(int32_t(N))) < 4096;
    };
  if (Name.ends_with("i12"))
    return [](unsigned, int64_t N) { return -4096 < N && N < 4096; };
  // With a positive offset it would be the unprivileged access.
  if (Name.ends_with("i8") && IsThumb)
    return [](unsigned, int64_t N) { return -256 < N && N < 0; };
  if (Name.ends_with("i8"))
    return [](unsigned, int64_t N) { return isUInt<8>(N); };
  if (matches(Name, "VLDR[SD] VSTR[SD]"))
    return [](unsigned, int64_t N) { return isUInt<9>(N); };
  if (Name.ends_with("Bcc"))
    return [](unsigned, int64_t N) { return 0 <= N && N < 15; };
  if (matches(Name, "CSEL CSIN[CV] CSNEG"))
    return isWithin<0, 13>;
  if (!Name.ends_with("i") || Name.ends_with("si") || Name.ends_with("pci"))
    return nullptr;
  return IsThumb ? isThumbByte : isRotatedByte;
}

/// Applies to operands that are one `$d` register.
static void describeList(StringRef Name, OpcodeFacts &Facts) {
  if (Name.contains("Pseudo"))
    return;
  if (Name.size() == 5 && Name.starts_with("VTB")) {
    Facts.ListOperand = Name[3] == 'L' ? 1 : 2;
    Facts.ListLength = Name[4] - '0';
  } else if (Name.consume_front("VLD") || Name.consume_front("VST")) {
    StringRef Count = Name.consume_front("1d") ? Name.drop_while(isDigit) : "";
    if (Count.starts_with("T"))
      Facts.ListLength = 3;
    else if (Count.starts_with("Q") || Name.starts_with("2q"))
      Facts.ListLength = 4;
  }
}

/// The shift is the first immediate, and its kind 5 rotates through the carry.
static bool rotatesThroughCarry(const MachineInstr &MI) {
  const auto *Shift =
      find_if(MI.operands(), std::mem_fn(&MachineOperand::isImm));
  return Shift != MI.operands_end() && Shift->getImm() % 8 == 5;
}

bool namesThreadPointerHelper(const MachineOperand &MO) {
  return MO.isSymbol() && StringRef(MO.getSymbolName()) == "__aeabi_read_tp" &&
         !MO.getOffset() && !MO.getTargetFlags();
}

/// The helper changes four registers and no more, so its call has no mask.
static bool readsThreadPointer(const OperandView &I) {
  // Assembly may set the pointer.
  if (I.function().hasInlineAsm())
    return false;
  // Only the pseudo-instruction has no operand.
  if (!I.numOperands())
    return true;
  const MachineOperand &Callee = *I.operand(I.numOperands() - 1);
  const MachineInstr &MI = *Callee.getParent();
  const TargetRegisterInfo &TRI = *MI.getMF()->getSubtarget().getRegisterInfo();
  std::set<StringRef> Written;
  for (const MachineOperand &Def : MI.all_defs())
    Written.insert(TRI.getName(Def.getReg()));
  return namesThreadPointerHelper(Callee) && !I.isPredicated() &&
         Written == std::set<StringRef>{"R0", "R12", "LR", "CPSR"};
}

void ARMDescription::describeOpcode(const TargetInstrInfo &TII, unsigned Opcode,
                                    OpcodeFacts &Facts) const {
  StringRef Name = TII.getName(Opcode);
  Facts.Fits = immediateTest(Name);
  if (matches(Name, "t2LS[LR]r? tLS[LR]r? t2ASRr? tASRr?"))
    Facts.ShiftName = Name.take_back(5);
  if (Name.starts_with("MVE_"))
    Facts.Ignores = isUnread;
  if (matches(Name, "*si t2*rs t2MVNs"))
    Facts.ReadsFlags = rotatesThroughCarry;
  Facts.AlwaysJumps = Name == "t2LE";
  if (matches(Name, "TPsoft tTPsoft BL tBL")) {
    Facts.Synonym = Name.starts_with("t") ? "tTPsoft" : "TPsoft";
    Facts.SynonymSaysAll = true;
    Facts.IsSynonymous = readsThreadPointer;
  }
  describeList(Name, Facts);
  describeNeeds(Name, Facts);
  describeAccess(Name, Facts);
  describeChecks(Name, TII.get(Opcode), Facts);
}

} // namespace regproof::targets::arm
