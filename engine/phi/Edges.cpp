#include "engine/phi/Edges.h"
#include "engine/edits/SplitEdge.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/CodeGen/MachineDominators.h"

using namespace llvm;

#define DEBUG_TYPE "regproof-phi-elim"
ALWAYS_ENABLED_STATISTIC(NumEdgesSplit, "Critical edges split");

namespace regproof::engine {

MachineOperand *terminatorDef(MachineBasicBlock &Pred, Register Reg) {
  for (MachineInstr &MI : Pred.terminators())
    for (MachineOperand &Def : MI.all_defs())
      if (Def.getReg() == Reg)
        return &Def;
  return nullptr;
}

/// A copy before the branch also runs when another way is taken. That is free
/// if it can be joined, which is likely if its source ends there.
static bool paysToSplit(Liveness &Live, const MachineLoopInfo &Loops,
                        Register Src, const MachineBasicBlock &From,
                        const MachineBasicBlock &To) {
  const MachineLoop *Inner = Loops.getLoopFor(&From);
  // A block on a back edge costs a jump in each iteration.
  if (&From == &To || (Inner && Inner->getHeader() == &To))
    return false;
  Range Source = Live.range(Src);
  auto Enters = [&](const MachineBasicBlock *MBB) {
    return Source.at(Live.slots().begin(*MBB)) != nullptr;
  };
  // If the source enters the PHI's block too, the copy stays wherever it is,
  // and only leaving a loop makes it cheaper.
  if (Enters(&To))
    return Inner && !Inner->contains(&To);
  return any_of(From.successors(), Enters);
}

/// A block on an edge lies in the loops that hold both its ends.
static void addToLoops(MachineLoopInfo &Loops, MachineBasicBlock &New) {
  MachineLoop *Loop = Loops.getLoopFor(*New.pred_begin());
  while (Loop && !Loop->contains(*New.succ_begin()))
    Loop = Loop->getParentLoop();
  if (Loop)
    Loop->addBasicBlockToLoop(&New, Loops);
}

bool splitPhiEdges(MachineFunction &MF, bool Optimize, MachineLoopInfo *Loops) {
  std::optional<MachineLoopInfo> OwnLoops;
  if (Optimize && !Loops) {
    MachineDominatorTree Tree(MF);
    Loops = &OwnLoops.emplace(Tree);
  }
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  std::optional<Liveness> Live;
  SetVector<std::pair<MachineBasicBlock *, MachineBasicBlock *>> Edges;
  for (MachineBasicBlock &To : MF)
    for (const MachineInstr &Phi : To.phis())
      for (unsigned Index = 1; Index != Phi.getNumOperands(); Index += 2) {
        const MachineOperand &Input = Phi.getOperand(Index);
        MachineBasicBlock &From = *Phi.getOperand(Index + 1).getMBB();
        if (Input.isUndef())
          continue;
        bool Splits = false;
        if (terminatorDef(From, Input.getReg())) {
          Splits = !MRI.hasOneNonDBGUse(Input.getReg()) || Input.getSubReg();
        } else if (Optimize && From.succ_size() > 1) {
          if (!Live)
            Live.emplace(MF);
          Splits = paysToSplit(*Live, *Loops, Input.getReg(), From, To);
        }
        if (Splits)
          Edges.insert({&From, &To});
      }

  unsigned Count = count_if(Edges, [&](auto Edge) {
    MachineBasicBlock *New = splitEdge(*Edge.first, *Edge.second);
    if (New && Loops)
      addToLoops(*Loops, *New);
    return New != nullptr;
  });
  NumEdgesSplit += Count;
  return Count;
}

} // namespace regproof::engine
