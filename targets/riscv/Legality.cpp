// RISC-V's fixed sequences, and the state that its scalar instructions hide.

#include "targets/Description.h"
#include "targets/Registers.h"
#include "targets/generic/Checks.h"
#include "targets/generic/Regions.h"
#include "targets/generic/Spoiling.h"
#include "targets/riscv/RISCV.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace regproof::targets::riscv {

constexpr LegalityRule TailScratch{
    "tail-call-register", Policy::Illegal,
    "a tail call passes a value in the register that it overwrites with the "
    "callee's address"};
constexpr LegalityRule NotThreadPointer{
    "broken-sequence", Policy::Illegal,
    "a thread-local offset is added to another register than `$x4`"};
constexpr LegalityRule LongerReservation{
    "between-exclusives", Policy::Doubtful,
    "more instructions than before stand between an LR and its SC, which is "
    "sure to succeed only after a few simple ones"};

/// It expands to an AUIPC into `$x6`, or into `$x7` for guarded branches.
static void checkTailCall(Inspection &In, const MachineInstr &MI) {
  bool IsGuarded = In.Target.provides(In.MF, "+experimental-zicfilp") ||
                   In.Target.provides(In.MF, "+zicfilp");
  for (const MachineOperand &MO : MI.all_uses())
    if (MCRegister R = In.physical(MO); R && !MO.isUndef())
      for (RegisterPart P : In.Registers.parts(R))
        if (P.In == Bank::General &&
            In.Registers.encoding(P.Cell) == (IsGuarded ? 7 : 6))
          In.raise({TailScratch, &MI});
}

static void checkReservations(Inspection &In) {
  for (const MachineInstr *MI :
       findEnclosed(In.MF, [&](const MachineInstr &MI) {
         return In.factsOf(MI).Exclusive;
       }))
    if (!MI->isMetaInstruction())
      In.raise({LongerReservation, MI, MI->getOpcode()});
}

/// A float that was not written at its own width lacks the ones above it, and
/// reads as NaN. The model does not have those ones.
static void checkBoxing(Inspection &In) {
  auto IsFloat = [&](MCRegister R) {
    return any_of(In.Registers.parts(R),
                  [](RegisterPart P) { return P.In == Bank::Float; });
  };
  SmallVector<MCRegister> Arguments;
  for (const auto &Live : In.MF.front().liveins_dbg())
    if (IsFloat(Live.PhysReg) && !isCalleeSaved(In.MF, Live.PhysReg))
      Arguments.push_back(Live.PhysReg);
  const MachineInstr *At = findSpoiledRead(
      In, [&](MCRegister Written, MCRegister) { return IsFloat(Written); },
      Arguments);
  for (unsigned Index : seq(In.MRI.getNumVirtRegs())) {
    Register R = Register::index2VirtReg(Index);
    const TargetRegisterClass *RC = In.MRI.getRegClassOrNull(R);
    if (!RC || !IsFloat(RC->getRegister(0)))
      continue;
    for (const MachineOperand &MO : In.MRI.reg_nodbg_operands(R))
      if (const MachineInstr &MI = *MO.getParent();
          MO.getSubReg() || MI.isInsertSubreg() || MI.isExtractSubreg() ||
          MI.isSubregToReg())
        At = &MI;
  }
  if (At)
    In.raise({NotModelled, At, 0, 1,
              "a float register is read at another width than it was written"});
}

/// These do not say which state they touch, so only a read of a counter or of
/// `vlenb` is modelled.
static void checkCSR(Inspection &In, const MachineInstr &MI) {
  const MachineOperand &Number = MI.getOperand(1);
  bool IsReadOnly = Number.isImm() && Number.getImm() >> 8 == 0xc;
  constexpr int64_t VL = 0xc20, VType = 0xc21;
  if (!IsReadOnly || is_contained({VL, VType}, Number.getImm()))
    checkUnmodelled(In, MI);
}

/// Only in a `strictfp` function is the raising of an exception an event.
static void checkStickyFlags(Inspection &In, const MachineInstr &MI) {
  if (!In.MF.getFunction().hasFnAttribute(Attribute::StrictFP))
    checkUnmodelled(In, MI);
}

/// Without a symbol and a label it gives its own address, or marks a landing.
static void checkUpperAddress(Inspection &In, const MachineInstr &MI) {
  if (!MI.getPreInstrSymbol() || MI.getOperand(1).isImm())
    checkUnmodelled(In, MI);
}

/// The linker may rewrite it on the belief that it adds the thread pointer.
static void checkThreadPointer(Inspection &In, const MachineInstr &MI) {
  constexpr unsigned ThreadPointer = 4;
  if (MCRegister R = In.physical(MI.getOperand(2));
      !R || In.TRI.getEncodingValue(R) != ThreadPointer)
    In.raise({NotThreadPointer, &MI});
}

/// LLVM does not say that the result must lie apart from the sources.
static void checkCipher(Inspection &In, const MachineInstr &MI) {
  for (const MachineOperand &MO : MI.explicit_uses())
    if (MO.isReg() && !MO.isTied() && In.overlap(MI.getOperand(0), MO))
      In.raise({SharedRegister, &MI});
}

static void checkConstant(Inspection &In, const MachineInstr &MI) {
  if (const MachineOperand &Number = MI.getOperand(1);
      Number.isImm() && !isIntN(In.Registers.PointerWidth, Number.getImm()))
    In.raise({BadImmediate, &MI, uint64_t(Number.getImm())});
}

static void checkShift(Inspection &In, const MachineInstr &MI) {
  if (const MachineOperand &By = MI.getOperand(2);
      By.isImm() && By.getImm() >= In.Registers.PointerWidth)
    In.raise({BadImmediate, &MI, uint64_t(By.getImm())});
}

void describeChecks(StringRef Name, OpcodeFacts &Facts) {
  // Any opcode, a COPY too, may name a float register.
  Facts.FunctionChecks.push_back(checkBoxing);
  if (Name == "PseudoTAIL")
    Facts.Checks.push_back(checkTailCall);
  else if (matches(Name, "CSRR*"))
    Facts.Checks.push_back(checkCSR);
  else if (matches(Name, "ReadFFLAGS ReadFCSR"))
    Facts.Checks.push_back(checkStickyFlags);
  else if (Name == "AUIPC")
    Facts.Checks.push_back(checkUpperAddress);
  else if (matches(Name, "S[LR][LA]I"))
    Facts.Checks.push_back(checkShift);
  else if (matches(
               Name,
               "PseudoVSHA2* PseudoVAES*_VS_* PseudoVSM4R_VS_* PseudoVSM3*"))
    Facts.Checks.push_back(checkCipher);
  else if (Name == "PseudoMovImm")
    Facts.Checks.push_back(checkConstant);
  // The assembler makes a jump of a branch that falls short.
  else if (matches(Name, "BEQ BNE BLT BLTU BGE BGEU PseudoBR"))
    limitReach(21, Facts);
  else if (Name == "PseudoAddTPRel")
    Facts.Checks.push_back(checkThreadPointer);
  else if (Name == "KCFI_CHECK")
    Facts.Checks.push_back(checkGluedToNext);
  // These give their own address, and LLVM does not describe them as calls.
  else if (matches(Name, "JAL JALR C_JAL C_JALR"))
    Facts.Checks.push_back(checkUnmodelled);
  else if (matches(Name, "SC_[WD]*"))
    describeExclusive(RegionEdge::Closes, Facts);
  else if (matches(Name, "LR_[WD]*")) {
    describeExclusive(RegionEdge::Opens, Facts);
    Facts.FunctionChecks.push_back(checkReservations);
  }
}

} // namespace regproof::targets::riscv
