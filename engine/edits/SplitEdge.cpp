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

  // The target builds the branches anew, maybe without their flags. What one
  // operand really reads must stay a read, though another has it as undefined.
  SmallVector<std::pair<Register, unsigned>> Undefined, Read;
  for (const MachineInstr &MI : From.terminators())
    for (const MachineOperand &MO : MI.all_uses())
      (MO.isUndef() ? Undefined : Read)
          .emplace_back(MO.getReg(), MO.getSubReg());

  To.replacePhiUsesWith(&From, New);
  From.ReplaceUsesOfBlockWith(&To, New);
  if (int Table = jumpTableOf(From, TII); Table >= 0)
    MF.getJumpTableInfo()->ReplaceMBBInJumpTable(Table, &To, New);
  else
    From.updateTerminator(FellInto == &To ? New : FellInto);
  for (MachineInstr &MI : From.terminators())
    for (MachineOperand &MO : MI.all_uses())
      if (std::pair Part(MO.getReg(), MO.getSubReg());
          is_contained(Undefined, Part) && !is_contained(Read, Part))
        MO.setIsUndef();
  return New;
}

bool canSplitEdge(const MachineBasicBlock &From, const MachineBasicBlock &To) {
  return From.canSplitCriticalEdge(&To) &&
         none_of(From.terminators(), [](auto &MI) { return MI.isBundled(); });
}

MachineBasicBlock *splitEdge(Editor &E, MachineBasicBlock &From,
                             MachineBasicBlock &To) {
  if (!canSplitEdge(From, To))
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
