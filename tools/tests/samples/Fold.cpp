// Folds a load into the last instruction of its block that reads the result,
// which then need not stay in a register for so long.
//
// The slip: it takes only a store through the same base register to change the
// memory, and moves the load past any other, and past calls.

#include "tools/tests/samples/Sample.h"

using namespace llvm;

namespace regproof::samples {

static bool stands(const Workbench &W, const MachineInstr &Between,
                   const MachineInstr &Load) {
  if (W.IsWrong && W.nameOf(Between).starts_with("MOV") && Between.mayStore() &&
      !Between.hasOrderedMemoryRef())
    return Between.getOperand(0).isIdenticalTo(Load.getOperand(1));
  return mayChangeMemory(Between) &&
         !(W.IsWrong && (Between.isCall() || W.TII.isFrameInstr(Between)));
}

static bool fold(const Workbench &W, MachineInstr &Load) {
  if (!is_contained({"MOV8rm", "MOV32rm", "MOV64rm", "MOVSSrm_alt"},
                    W.nameOf(Load)) ||
      !isMovable(Load))
    return false;
  Register Value = Load.getOperand(0).getReg();
  MachineInstr *Reader = nullptr;
  for (MachineInstr &MI :
       make_range(Load.getIterator(), Load.getParent()->instr_end())) {
    if (stands(W, MI, Load))
      break;
    if (MI.readsVirtualRegister(Value) && !MI.isTransient())
      Reader = &MI;
  }
  if (!Reader)
    return false;
  MachineOperand &Use = *Reader->findRegisterUseOperand(Value, &W.TRI);
  if (Use.getSubReg() ||
      !W.TII.foldMemoryOperand(*Reader, Use.getOperandNo(), Load))
    return false;
  for (const MachineOperand &Address : Load.all_uses())
    if (Address.getReg().isVirtual())
      W.MRI.clearKillFlags(Address.getReg());
  Reader->eraseFromParent();
  if (W.MRI.use_empty(Value))
    Load.eraseFromParent();
  return true;
}

static bool foldLoads(const Workbench &W) {
  bool Changed = false;
  // Backwards, so that no reader is erased before it is visited.
  for (MachineBasicBlock &MBB : W.MF)
    for (MachineInstr &MI : make_early_inc_range(reverse(MBB)))
      Changed |= fold(W, MI);
  return Changed;
}

static const SamplePair<foldLoads> Passes("fold");

} // namespace regproof::samples
