// Whether each operand, taken alone, is one that its instruction can have.

#include "compat/CodeGen.h"
#include "prover/legal/Checks.h"
#include "targets/Description.h"
#include "targets/generic/Checks.h"

using namespace llvm;

namespace regproof::prover {

constexpr LegalityRule OutsideClass{
    "operand-class", Policy::Doubtful,
    "a register is outside the class that its instruction asks for", true};
constexpr LegalityRule OutsideConstraint{
    "asm-constraint", Policy::Illegal,
    "an operand of inline assembly is outside the class of its constraint",
    true};
constexpr LegalityRule Unpinned{
    "renamable", Policy::Illegal,
    "a register that must stay as it is says that later passes may rename it"};

static bool suits(const Inspection &In, const MachineOperand &MO,
                  const TargetRegisterClass &Wanted) {
  if (MCRegister R = In.physical(MO))
    return Wanted.contains(R);
  const TargetRegisterClass *Own =
      MO.getReg().isVirtual() ? In.MRI.getRegClassOrNull(MO.getReg()) : nullptr;
  if (!Own)
    return true;
  return MO.getSubReg() ? In.TRI.getMatchingSuperRegClass(Own, &Wanted,
                                                          MO.getSubReg()) == Own
                        : Wanted.hasSubClassEq(Own);
}

static void checkAsmClass(Inspection &In, const MachineInstr &MI, unsigned At) {
  const TargetRegisterClass *Wanted =
      MI.getRegClassConstraint(At, &In.TII, &In.TRI);
  if (!Wanted || suits(In, MI.getOperand(At), *Wanted))
    return;
  // For the parts of an address, LLVM only guesses at the class of pointers.
  InlineAsm::Flag Group(MI.getOperand(MI.findInlineAsmFlagIdx(At)).getImm());
  In.raise({Group.isMemKind() ? OutsideClass : OutsideConstraint, &MI,
            Wanted->getID()});
}

static void checkClass(Inspection &In, const MachineInstr &MI, unsigned At) {
  const TargetRegisterClass *Wanted =
      compat::operandClass(In.MF, MI.getDesc(), At);
  if (Wanted && !suits(In, MI.getOperand(At), *Wanted))
    In.raise({OutsideClass, &MI, hash_combine(MI.getOpcode(), At)});
}

/// Whether the hardware or a calling convention decides the register of \p MO.
static bool isPinned(const Inspection &In, const MachineInstr &MI,
                     const MachineOperand &MO) {
  const MCInstrDesc &Desc = MI.getDesc();
  Register R = MO.getReg();
  if (R.isPhysical() && In.MRI.reservedRegsFrozen() && In.MRI.isReserved(R))
    return true;
  if (!MO.isImplicit())
    return Desc.isReturn() && MO.isUse() &&
           MO.getOperandNo() >= Desc.getNumOperands();
  return Desc.isCall() || Desc.isReturn() ||
         is_contained(MO.isDef() ? Desc.implicit_defs() : Desc.implicit_uses(),
                      R.id());
}

/// The other opcodes are uninterpreted, so their immediates must stay as they
/// are.
static void checkImmediates(Inspection &In, const MachineInstr &MI) {
  const targets::OpcodeFacts &Facts = In.factsOf(MI);
  if (!Facts.Exact || !Facts.Fits)
    return;
  // An offset from a stack object is made to fit when the frame is laid out.
  auto IsObject = [](const MachineOperand &MO) { return MO.isFI(); };
  for (auto [At, MO] : enumerate(MI.explicit_operands()))
    if (MO.isImm() && !Facts.Fits(At, MO.getImm()) &&
        none_of(MI.operands(), IsObject))
      In.raise({targets::BadImmediate, &MI, uint64_t(MO.getImm())});
}

void inspectOperands(Inspection &In, const MachineInstr &MI) {
  for (unsigned At : seq(MI.getNumOperands())) {
    const MachineOperand &MO = MI.getOperand(At);
    if (targets::isSymbolic(MO))
      In.Target.inspectSymbol(In, MO);
    if (!MO.isReg() || !MO.getReg())
      continue;
    if (MI.isInlineAsm())
      checkAsmClass(In, MI, At);
    else if (At < MI.getDesc().getNumOperands())
      checkClass(In, MI, At);
    // A virtual register becomes a renamable one.
    if ((MO.getReg().isVirtual() || MO.isRenamable()) && isPinned(In, MI, MO))
      In.raise({Unpinned, &MI});
  }
  checkImmediates(In, MI);
}

} // namespace regproof::prover
