// What the names of AArch64's opcodes say of them.

#include "targets/aarch64/AArch64.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace regproof::targets::aarch64 {

/// A run of ones that does not fill its period, which in turn fits the
/// register.
template <unsigned W> static bool isMask(int64_t N) {
  unsigned Period = bit_floor(unsigned((N >> 6 & 64) | (~N & 63)));
  return isUInt<13>(N) && Period > 1 && Period <= W &&
         unsigned(N & 63) % Period != Period - 1;
}

/// The kind of a shift stands above six bits of its amount.
template <unsigned W, ShiftKind Last> static bool isShift(int64_t N) {
  return N >= 0 && N >> 6 <= int64_t(Last) && (N & 63) < W;
}

/// The kind of an extension stands above three bits of a shift. That kind, and
/// not the opcode, says whether all 64 bits of the register are read.
static bool isExtension(int64_t N) { return isUInt<6>(N) && N % 8 <= 4; }
static bool takesAll(int64_t Extension) { return Extension / 8 % 4 == 3; }

template <unsigned W, unsigned ShiftAt>
static bool fitsHalfword(unsigned At, int64_t N) {
  return At == ShiftAt ? 0 <= N && N < W && N % 16 == 0 : isUInt<16>(N);
}

/// For the opcodes that exist for registers of either width \p W.
template <unsigned W> static ImmediateTest sizedTest(StringRef Name) {
  if (matches(Name, "MOV[ZNK]?i"))
    // The shift is last, and MOVK has one operand more.
    return Name[3] == 'K' ? fitsHalfword<W, 3> : fitsHalfword<W, 2>;
  if (matches(Name, "ADD*ri SUB*ri"))
    return [](unsigned At, int64_t N) {
      return At == 2 ? isUInt<12>(N) : N == 0 || N == 12;
    };
  if (matches(Name, "ADD*rs SUB*rs"))
    return [](unsigned, int64_t N) {
      return isShift<W, ShiftKind::RightSigned>(N);
    };
  if (matches(Name, "ADD*rx64 SUB*rx64"))
    return [](unsigned, int64_t N) { return isExtension(N) && takesAll(N); };
  if (matches(Name, "ADD*rx SUB*rx"))
    return [](unsigned, int64_t N) {
      return isExtension(N) && (W == 32 || !takesAll(N));
    };
  if (matches(Name, "AND*rs ORR?rs EOR?rs BIC*rs ORN?rs EON?rs"))
    return [](unsigned, int64_t N) { return isShift<W, ShiftKind::Rotate>(N); };
  if (matches(Name, "AND*ri ORR?ri EOR?ri"))
    return [](unsigned, int64_t N) { return isMask<W>(N); };
  if (matches(Name, "[SU]BFM?ri"))
    return [](unsigned, int64_t N) { return 0 <= N && N < W; };
  // The top bit of the number says which register is tested.
  if (matches(Name, "TBZ? TBNZ?"))
    return [](unsigned, int64_t N) { return W - 32 <= N && N < W; };
  return nullptr;
}

static ImmediateTest immediateTest(StringRef Name) {
  if (matches(Name, "LDP* STP*"))
    return [](unsigned, int64_t N) { return isInt<7>(N); };
  if (matches(Name, "DUPv*i8lane"))
    return [](unsigned, int64_t N) { return isUInt<4>(N); };
  if (matches(Name, "DUPv*i16lane"))
    return [](unsigned, int64_t N) { return isUInt<3>(N); };
  if (matches(Name, "DUPv*i32lane"))
    return [](unsigned, int64_t N) { return isUInt<2>(N); };
  if (matches(Name, "DUPv*i64lane"))
    return [](unsigned, int64_t N) { return isUInt<1>(N); };
  if (matches(Name, "CCM*"))
    return [](unsigned At, int64_t N) { return isUIntN(At == 1 ? 5 : 4, N); };
  if (matches(Name, "LDUR* STUR* *pre *post"))
    return [](unsigned, int64_t N) { return isInt<9>(N); };
  if (Name.ends_with("ui"))
    return [](unsigned, int64_t N) { return isUInt<12>(N); };
  if (matches(Name, "*ro[WX]"))
    return [](unsigned, int64_t N) { return isUInt<1>(N); };
  if (matches(Name, "Bcc CS*r FCSEL* FCCMP*"))
    return [](unsigned, int64_t N) { return isUInt<4>(N); };
  return Name.contains('W') ? sizedTest<32>(Name) : sizedTest<64>(Name);
}

static bool namesScalableSlot(const OperandView &I) {
  return I.isZero(2) && I.spillSlot(1) &&
         I.operand(1)->getParent()->getMF()->getFrameInfo().getStackID(
             *I.spillSlot(1));
}

/// An MRS of TPIDR_EL0 is what the pseudo-instruction becomes, unless the
/// program itself may ask for that register and so for its place among the side
/// effects.
static bool readsThreadPointer(const OperandView &I) {
  constexpr int64_t UserThreadPointer = 0xde82;
  const MachineFunction &MF = I.function();
  const Module &M = *MF.getFunction().getParent();
  return (I.numOperands() == 1 || I.imm(1) == UserThreadPointer) &&
         !MF.hasInlineAsm() && M.getFunction("llvm.threadlocal.address.p0") &&
         !M.getFunction("llvm.read_register.i64") &&
         !M.getFunction("llvm.read_volatile_register.i64") &&
         MF.getSubtarget().checkFeatures(
             "-tpidr-el1,-tpidr-el2,-tpidr-el3,-tpidrro-el0");
}

void AArch64Description::describeOpcode(const TargetInstrInfo &TII,
                                        unsigned Opcode,
                                        OpcodeFacts &Facts) const {
  StringRef Name = TII.getName(Opcode);
  Facts.Fits = immediateTest(Name);
  Facts.IsDirective = Name.starts_with("EMIT");
  Facts.MaySkipWrite = Name.starts_with("SpeculationSafeValue");
  Facts.IsFence = Name.starts_with("COALESCER_BARRIER");
  Facts.CallsRuntime = Name == "TLSDESC_CALLSEQ";
  Facts.Signing = matches(Name, "PAUTH_PROLOGUE PACIASP") ? RegionEdge::Opens
                  : matches(Name, "PAUTH_EPILOGUE AUTIASP RETAA")
                      ? RegionEdge::Closes
                      : RegionEdge::None;
  if (Name == "LDR_ZXI" || Name == "STR_ZXI")
    Facts.IsSpill = namesScalableSlot;
  describeNeeds(Name, Facts);
  if (matches(Name, "MOVbaseTLS MRS")) {
    Facts.Synonym = "MOVbaseTLS";
    Facts.SynonymSaysAll = Facts.SynonymKeepsFlags = true;
    Facts.NeedsAreKnown = Name == "MRS";
    Facts.IsSynonymous = readsThreadPointer;
  }
  // They differ only in what they leave in their scratch register.
  if (Name.starts_with("JumpTableDest")) {
    Facts.Synonym = "JumpTableDest";
    Facts.NeedsAreKnown = true;
    Facts.IsSynonymous = [](const OperandView &I) {
      const MachineOperand &Scratch = *I.operand(1);
      return Scratch.isReg() &&
             (Scratch.isDead() ||
              (Scratch.getReg().isVirtual() &&
               I.function().getRegInfo().use_nodbg_empty(Scratch.getReg())));
    };
  }
  describeAccess(Name, Facts);
  describeChecks(Name, TII.get(Opcode), Facts);
}

} // namespace regproof::targets::aarch64
