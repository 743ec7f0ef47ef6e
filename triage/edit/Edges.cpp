#include "triage/edit/Edges.h"
#include "compat/CodeGen.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace regproof::triage {

static void removeEdge(MachineBasicBlock &From, MachineBasicBlock &To) {
  for (MachineInstr &Phi : To.phis())
    for (unsigned Index = Phi.getNumOperands(); Index > 1; Index -= 2)
      if (Phi.getOperand(Index - 1).getMBB() == &From) {
        Phi.removeOperand(Index - 1);
        Phi.removeOperand(Index - 2);
      }
  From.removeSuccessor(&To);
}

void cutExits(MachineBasicBlock &MBB, const MachineBasicBlock *Kept) {
  for (MachineInstr &MI : MBB.terminators())
    compat::forgetCall(MI);
  MBB.erase(MBB.getFirstTerminator(), MBB.end());
  for (MachineBasicBlock *Succ : to_vector(MBB.successors()))
    if (Succ != Kept)
      removeEdge(MBB, *Succ);
}

void setBranch(MachineBasicBlock &MBB, MachineBasicBlock &To,
               ArrayRef<MachineOperand> Condition,
               MachineBasicBlock *Otherwise) {
  cutExits(MBB, &To);
  for (MachineBasicBlock *Succ : {&To, Otherwise})
    if (Succ && !MBB.isSuccessor(Succ))
      MBB.addSuccessorWithoutProb(Succ);
  MBB.normalizeSuccProbs();
  MBB.getParent()->getSubtarget().getInstrInfo()->insertBranch(
      MBB, &To, Otherwise, Condition, DebugLoc());
}

void spellOutJumps(MachineFunction &MF) {
  for (MachineBasicBlock &MBB : MF)
    if (MachineBasicBlock *Next =
            MBB.getFallThrough(/*JumpToFallThrough=*/false))
      MF.getSubtarget().getInstrInfo()->insertUnconditionalBranch(MBB, Next,
                                                                  DebugLoc());
}

void eraseUnreachableBlocks(MachineFunction &MF) {
  SmallPtrSet<const MachineBasicBlock *, 16> Reachable;
  Reachable.insert(df_begin(&MF), df_end(&MF));
  SmallVector<MachineBasicBlock *> Dead;
  for (MachineBasicBlock &MBB : MF)
    if (!Reachable.contains(&MBB)) {
      cutExits(MBB);
      Dead.push_back(&MBB);
    }
  for (MachineBasicBlock *MBB : Dead) {
    for (MachineInstr &MI : *MBB)
      compat::forgetCall(MI);
    MBB->eraseFromParent();
  }
  MF.RenumberBlocks();
}

} // namespace regproof::triage
