#include "engine/edits/SplitEdge.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"

using namespace llvm;

namespace regproof::engine {

static int jumpTableOf(const MachineBasicBlock &MBB,
                       const TargetInstrInfo &TII) {
  auto Branch = MBB.getFirstTerminator();
  return Branch == MBB.end() ? -1 : TII.getJumpTableIndex(*Branch);
}

MachineBasicBlock *splitEdge(MachineBasicBlock &From, MachineBasicBlock &To) {
  if (!From.canSplitCriticalEdge(&To))
    return nullptr;
  MachineFunction &MF = *From.getParent();
  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  MachineBasicBlock *FellInto = From.getNextNode();
  DebugLoc Loc = From.findBranchDebugLoc();

  MachineBasicBlock *New = MF.CreateMachineBasicBlock();
  MF.insert(std::next(From.getIterator()), New);
  New->setCallFrameSize(To.getCallFrameSize());
  New->addSuccessor(&To);
  if (FellInto != &To)
    TII.insertUnconditionalBranch(*New, &To, Loc);
  if (MF.getRegInfo().tracksLiveness())
    for (const auto &In : To.liveins())
      New->addLiveIn(In);

  To.replacePhiUsesWith(&From, New);
  From.ReplaceUsesOfBlockWith(&To, New);
  if (int Table = jumpTableOf(From, TII); Table >= 0)
    MF.getJumpTableInfo()->ReplaceMBBInJumpTable(Table, &To, New);
  else
    From.updateTerminator(FellInto == &To ? New : FellInto);
  return New;
}

MachineBasicBlock *splitEdge(Editor &E, MachineBasicBlock &From,
                             MachineBasicBlock &To) {
  if (!From.canSplitCriticalEdge(&To) ||
      any_of(From.terminators(), [](auto &MI) { return MI.isBundled(); }))
    return nullptr;
  // The target builds the branches anew.
  for (MachineInstr &MI : From.terminators())
    if (!MI.isDebugInstr()) {
      E.touch(MI);
      E.live().removing(MI);
    }
  for (MachineInstr &Phi : To.phis())
    E.touch(Phi);

  MachineBasicBlock *New = splitEdge(From, To);
  E.live().inserted(*New);
  for (MachineInstr &MI : From.terminators())
    if (!MI.isDebugInstr())
      E.inserted(MI);
  return New;
}

} // namespace regproof::engine
