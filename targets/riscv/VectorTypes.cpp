#include "targets/riscv/VectorTypes.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include <map>

using namespace llvm;

namespace regproof::targets::riscv {

static bool has(const MachineInstr &MI, StringRef Feature) {
  return Description::of(*MI.getMF()).provides(*MI.getMF(), Feature);
}

bool isNamed(const MachineOperand &MO, StringRef Name) {
  return MO.isReg() && MO.getReg().isPhysical() &&
         MO.getParent()->getMF()->getSubtarget().getRegisterInfo()->getName(
             MO.getReg()) == Name;
}

bool reads(const MachineInstr &MI, StringRef Name) {
  return any_of(MI.implicit_operands(), [&](const MachineOperand &MO) {
    return isNamed(MO, Name) && MO.isUse();
  });
}

std::optional<VectorType> typeSetBy(const MachineInstr &MI) {
  const MachineOperand &Encoded = MI.getOperand(2);
  if (!Encoded.isImm() || !isUInt<8>(Encoded.getImm()))
    return std::nullopt;
  int Code = Encoded.getImm();
  VectorType Type{3 + (Code >> 3 & 7), SignExtend32<3>(Code), !(Code & 64),
                  !(Code & 128)};
  int Largest = std::max(Type.Element, Type.ratio());
  if (Type.Registers < -3 || Largest > 6 ||
      (Largest == 6 && !has(MI, "+zve64x")))
    return std::nullopt;
  return Type;
}

uint64_t unmetNeeds(const VectorType &Type) {
  uint64_t Met =
      1 << (ElementIs + Type.Element) | 1 << (RatioIs + Type.ratio()) |
      (Type.Element < 6) << ElementBelow64 | Type.KeepsTail << TailIsKept |
      Type.KeepsMasked << MaskedAreKept;
  for (int Size : seq(4))
    Met |= (Type.Element >= 3 + Size) << (ElementAtLeast + Size) |
           (Type.Registers <= Size) << (RegistersAtMost + Size);
  return ~Met;
}

bool keepsLength(const MachineInstr &MI) {
  return isNamed(MI.getOperand(0), "X0") && isNamed(MI.getOperand(1), "X0");
}

/// The type that LLVM gives the operand for a length.
static unsigned lengthOperandType(const TargetInstrInfo &TII) {
  static const unsigned Type = [&] {
    unsigned Sum = *find_if(seq(TII.getNumOpcodes()), [&](unsigned Opcode) {
      return TII.getName(Opcode) == "PseudoVADD_VV_M1";
    });
    return TII.get(Sum).operands()[4].OperandType;
  }();
  return Type;
}

/// Reads `M2`, `MF4` or `B8` from \p Name. An indexed access names the
/// registers of its index first, and a gather names them last.
static bool readGroup(StringRef Name, VectorOpcode &Op) {
  bool IsFound = false, TakesLast = matches(Name, "V[LS][UO]X*");
  for (StringRef Word : split(Name, '_')) {
    bool IsMask = Word.consume_front("B"),
         IsFraction = Word.consume_front("MF");
    unsigned Count = 0;
    if ((IsFound && !TakesLast) ||
        !(IsMask || IsFraction || Word.consume_front("M")) ||
        !to_integer(Word, Count))
      continue;
    IsFound = true;
    if (IsMask)
      Op.Ratio = Log2_32(Count);
    else
      Op.Registers = IsFraction ? -Log2_32(Count) : Log2_32(Count);
  }
  return IsFound;
}

static Heeds whatIsHeeded(StringRef Name) {
  return matches(Name, "VMV_X_S* VFMV_F*_S*")         ? Heeds::Element
         : matches(Name, "VMV_S_X* VFMV_S_F*")        ? Heeds::Scalar
         : matches(Name, "VMV_V_[IX]_* VFMV_V_F*")    ? Heeds::Splat
         : matches(Name, "VSLIDEUP_V* VSLIDEDOWN_V*") ? Heeds::Slide
         : matches(Name, "V[LS]E[0-9]* V[LS]SE[0-9]* *_MM_* *_B[0-9]*")
             ? Heeds::Ratio
             : Heeds::All;
}

std::optional<unsigned> lengthOperand(const TargetInstrInfo &TII,
                                      unsigned Opcode) {
  for (auto [At, Info] : enumerate(TII.get(Opcode).operands()))
    if (Info.OperandType == lengthOperandType(TII))
      return At;
  return std::nullopt;
}

static std::optional<VectorOpcode> readOpcode(const TargetInstrInfo &TII,
                                              unsigned Opcode) {
  StringRef Name = TII.getName(Opcode);
  if (!Name.starts_with("PseudoV") || matches(Name, "*VSET* *_ALT* PseudoVC_*"))
    return std::nullopt;
  Name.consume_front("Pseudo");
  unsigned NumOperands = TII.get(Opcode).getNumOperands();
  VectorOpcode Op{whatIsHeeded(Name)};
  Op.Length = lengthOperand(TII, Opcode).value_or(NumOperands);
  Op.Width = Op.What == Heeds::Element ? NumOperands - 1 : Op.Length + 1;
  if (Op.Width >= NumOperands ||
      !(readGroup(Name, Op) || Op.What == Heeds::Element ||
        Op.What == Heeds::Scalar))
    return std::nullopt;
  Op.IsFloat = Name.starts_with("VF");
  if (matches(Name, "VAADD* VASUB* VSMUL* VSSR[LA]* VNCLIP*"))
    Op.RoundsBy = "VXRM";
  else if (Op.IsFloat && Op.What == Heeds::All &&
           TII.get(Opcode).operands()[Op.Length - 1].RegClass < 0)
    Op.RoundsBy = "FRM";
  // The tail of a mask is always agnostic, and a reduction has no masked
  // elements in its result.
  Op.MayKeepTail =
      !matches(Name, "VMS[EGLN]* VMF* VMADC* VMSBC* VMS[BIO]F* *_MM_*");
  Op.MayKeepMasked = Name.contains("_MASK") && !Name.contains("RED");
  return Op;
}

const std::optional<VectorOpcode> &opcodeOf(const TargetInstrInfo &TII,
                                            unsigned Opcode) {
  static thread_local std::map<unsigned, std::optional<VectorOpcode>> Read;
  auto [Place, IsNew] = Read.try_emplace(Opcode);
  if (IsNew)
    Place->second = readOpcode(TII, Opcode);
  return Place->second;
}

static bool passesThrough(const MachineInstr &MI) {
  return any_of(MI.explicit_uses(), [&](const MachineOperand &MO) {
    return MI.getDesc().getOperandConstraint(MO.getOperandNo(),
                                             MCOI::TIED_TO) == 0 &&
           MO.getReg() && !MO.isUndef();
  });
}

static int64_t immediate(const MachineInstr &MI, unsigned At) {
  return At < MI.getNumOperands() && MI.getOperand(At).isImm()
             ? MI.getOperand(At).getImm()
             : 0;
}

VectorType ownType(const MachineInstr &MI, const VectorOpcode &Op) {
  VectorType Own{int(std::clamp<int64_t>(immediate(MI, Op.Width), 3, 6)),
                 Op.Registers};
  if (Op.Ratio)
    Own.Registers = Own.Element - *Op.Ratio;
  Own.Registers = std::clamp(Own.Registers, Own.Element - 6, Own.Element);
  return Own;
}

bool isInserted(const MachineInstr &MI, const VectorOpcode &Op) {
  return reads(MI, "VTYPE") ||
         (Op.What != Heeds::Element && Op.Length < MI.getNumOperands() &&
          MI.getOperand(Op.Length).isReg() &&
          !MI.getOperand(Op.Length).getReg());
}

bool writesOne(const MachineInstr &MI, const VectorOpcode &Op) {
  return !passesThrough(MI) &&
         (Op.What == Heeds::Scalar ||
          ((Op.What == Heeds::Splat || Op.What == Heeds::Slide) &&
           immediate(MI, Op.Length) == 1));
}

SmallVector<unsigned, MostNeeded> needsOf(const MachineInstr &MI,
                                          const VectorOpcode &Op) {
  VectorType Own = ownType(MI, Op);
  SmallVector<unsigned, MostNeeded> Needs;
  if (writesOne(MI, Op) && Op.What != Heeds::Slide) {
    Needs = {unsigned(ElementAtLeast + Own.Element - 3)};
    if (Op.What == Heeds::Splat)
      Needs.push_back(RegistersAtMost + std::max(Own.Registers, 0));
    if (Op.IsFloat && !has(MI, "+zve64d"))
      Needs.push_back(ElementBelow64);
    return Needs;
  }
  if (Op.What != Heeds::Ratio)
    Needs.push_back(ElementIs + Own.Element);
  if (Op.What != Heeds::Element && Op.What != Heeds::Scalar)
    Needs.push_back(RatioIs + Own.ratio());
  if (passesThrough(MI)) {
    int64_t Agnostic = immediate(MI, Op.Width + 1);
    if (Op.MayKeepTail && !(Agnostic & 1))
      Needs.push_back(TailIsKept);
    if (Op.MayKeepMasked && !(Agnostic & 2))
      Needs.push_back(MaskedAreKept);
  }
  return Needs;
}

} // namespace regproof::targets::riscv
