// Hoists what is invariant from the header of a loop into its preheader.
//
// The slip: it looks for what could change a load's result in the header alone,
// and not in the rest of the loop.

#include "tools/tests/samples/Sample.h"
#include "llvm/CodeGen/MachineDominators.h"
#include "llvm/CodeGen/MachineLoopInfo.h"

using namespace llvm;

namespace regproof::samples {

static bool hoistFrom(const Workbench &W, MachineLoop &Loop) {
  MachineBasicBlock *Header = Loop.getHeader(),
                    *Preheader = Loop.getLoopPreheader();
  if (!Preheader)
    return false;
  bool MemoryChanges = any_of(Loop.blocks(), [&](MachineBasicBlock *MBB) {
    return (!W.IsWrong || MBB == Header) && any_of(*MBB, mayChangeMemory);
  });
  auto Varies = [&](const MachineOperand &Use) {
    return Use.getReg().isVirtual() &&
           (Use.isUndef() || Loop.contains(W.MRI.getVRegDef(Use.getReg())));
  };

  bool Changed = false;
  for (MachineInstr &MI : make_early_inc_range(*Header)) {
    if (!isMovable(MI) || (MI.mayLoad() && MemoryChanges) ||
        any_of(MI.all_uses(), Varies))
      continue;
    Preheader->splice(Preheader->getFirstTerminator(), Header, MI);
    for (const MachineOperand &MO : MI.operands())
      if (MO.isReg() && MO.getReg().isVirtual())
        W.MRI.clearKillFlags(MO.getReg());
    Changed = true;
  }
  return Changed;
}

static bool hoistInvariants(const Workbench &W) {
  MachineDominatorTree Dominators(W.MF);
  MachineLoopInfo Loops(Dominators);
  bool Changed = false;
  for (MachineLoop *Loop : Loops.getLoopsInPreorder())
    Changed |= hoistFrom(W, *Loop);
  return Changed;
}

static const SamplePair<hoistInvariants> Passes("hoist");

} // namespace regproof::samples
