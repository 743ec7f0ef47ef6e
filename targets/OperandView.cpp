#include "targets/OperandView.h"

using namespace llvm;

namespace regproof::targets {

bool OperandView::isZero(unsigned I) const {
  const MachineOperand *MO = operand(I);
  if (!MO || !MO->isReg())
    return isImm(I) && !imm(I);
  return !MO->getReg() || isZeroRegister(I);
}

bool OperandView::isSameRegister(unsigned A, unsigned B) const {
  const MachineOperand *X = operand(A), *Y = operand(B);
  return X && Y && X->isReg() && Y->isReg() && X->getReg() == Y->getReg() &&
         X->getSubReg() == Y->getSubReg() && X->isUndef() == Y->isUndef();
}

bool OperandView::isSameUndef(unsigned A, unsigned B) const {
  return isSameRegister(A, B) && operand(A)->isUndef();
}

} // namespace regproof::targets
