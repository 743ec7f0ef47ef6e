#include "prover/lower/Exits.h"

using namespace llvm;

namespace regproof::prover {

/// The registers that \p I hands on and that no event observes by itself.
static bool isPassed(Operands &I, const MachineOperand &MO) {
  Context &C = I.C;
  if (!MO.isReg() || !MO.getReg() || MO.isDef() ||
      (!MO.isImplicit() && MO.getOperandNo() < I.MI.getDesc().getNumOperands()))
    return false;
  Register R = MO.getReg();
  if (R.isVirtual())
    return true;
  // A killed super-register is a note, and so is what a predicated pop may
  // keep.
  return R != C.Registers.link() && R != C.StackPointer &&
         !C.Bits.isZeroCell(C.parts(R).front().Cell) &&
         !is_contained(I.MI.getDesc().implicit_uses(), R.id()) &&
         none_of(I.MI.operands(), [&](const MachineOperand &Other) {
           return Other.isReg() && Other.getReg().isPhysical() &&
                  (Other.isDef() ? Other.getReg() == R && I.hidesPredicate()
                                 : MO.isImplicit() && MO.isKill() &&
                                       C.TRI.isSubRegister(R, Other.getReg()));
         });
}

void lowerExit(Operands &I) {
  Context &C = I.C;
  SmallVector<std::pair<unsigned, const MachineOperand *>> Passed;
  for (const MachineOperand &MO : I.MI.operands()) {
    if (!isPassed(I, MO))
      continue;
    unsigned Number = C.resultRegister(MO);
    if (!Number || !is_contained(make_first_range(Passed), Number))
      Passed.emplace_back(Number, &MO);
  }
  sort(Passed);

  std::string Label = I.Exit + " " + utostr(I.MI.getCFIType());
  // Until the frame is laid out, no exit observes the registers that it
  // restores.
  for (const MachineOperand &MO : I.MI.all_defs())
    if (!C.Code.HasFrame && !MO.isImplicit())
      Label += " restores " + utostr(MO.getReg().id());
  SmallVector<Value> Args(I.ExitArgs.begin(), I.ExitArgs.end());
  C.Out.freezeReads(true);
  for (MCRegister R : C.stackedBy(I.MI)) {
    Label += " 0";
    Args.push_back(I.implicitInput(R));
  }
  for (auto [Number, MO] : Passed) {
    Label += " " + utostr(Number);
    Args.push_back(I.read(*MO));
  }
  C.Out.add({.Does = Effect::Returns, .Payload = internLabel(Label)}, Args);
  C.Registers.observeExit(C.Code.HasFrame);
}

} // namespace regproof::prover
