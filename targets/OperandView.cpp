#include "targets/OperandView.h"
#include "targets/Inspection.h"
#include "llvm/CodeGen/MachineInstr.h"

using namespace llvm;

namespace regproof::targets {

int64_t OperandView::imm(unsigned I) const {
  if (isImm(I))
    return operand(I)->getImm();
  TookAddress |= operand(I) && isSymbolic(*operand(I));
  return 0;
}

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
  // Two-address lowering gives a tied input another register.
  auto IsRenamed = [](const MachineOperand *MO) {
    const MachineInstr &MI = *MO->getParent();
    return MO->getReg().isVirtual() && MO->isTied() &&
           MI.getOperand(MI.findTiedOperandIdx(MO->getOperandNo())).getReg() !=
               MO->getReg();
  };
  return isSameRegister(A, B) && operand(A)->isUndef() &&
         !IsRenamed(operand(A)) && !IsRenamed(operand(B));
}

} // namespace regproof::targets
