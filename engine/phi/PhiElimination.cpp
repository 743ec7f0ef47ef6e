#include "engine/phi/PhiElimination.h"
#include "engine/edits/Flags.h"
#include "engine/phi/Edges.h"
#include "engine/phi/Lower.h"

using namespace llvm;

namespace regproof::engine {

/// An IMPLICIT_DEF that only PHIs read has done its job.
static void eraseUnreadImplicitDefs(MachineRegisterInfo &MRI,
                                    ArrayRef<Register> Regs) {
  for (Register Reg : Regs)
    if (MachineOperand *Def = MRI.getOneDef(Reg);
        Def && Def->getParent()->isImplicitDef() && MRI.use_nodbg_empty(Reg))
      Def->getParent()->eraseFromBundle();
}

/// LLVM's two-address lowering follows killed registers through the copies and
/// tied operands of a block. A joined register can close that chain to a ring,
/// which it would follow for ever.
static void hideKillsNearJoins(MachineFunction &MF) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  auto MayCloseRing = [&](const MachineInstr &MI) {
    return any_of(MI.all_defs(), [&](const MachineOperand &Def) {
      return (Def.isTied() || MI.isCopyLike()) && Def.getReg().isVirtual() &&
             !MRI.hasOneDef(Def.getReg());
    });
  };
  for (MachineBasicBlock &MBB : MF)
    if (any_of(MBB, MayCloseRing))
      for (MachineInstr &MI : MBB)
        MI.clearKillInfo();
}

bool eliminatePhis(MachineFunction &MF, const PhiOptions &Options) {
  if (all_of(MF, [](MachineBasicBlock &MBB) { return MBB.phis().empty(); }))
    return false;
  MachineRegisterInfo &MRI = MF.getRegInfo();
  bool HasNewBlocks = splitPhiEdges(MF, Options.Optimize, Options.Loops);
  Lowering Lowered = lowerPhis(MF);
  eraseUnreadImplicitDefs(MRI, Lowered.Changed);

  Editor E(MF);
  if (Options.MayJoin) {
    // Two-address lowering is still to come, and takes whole registers best.
    SmallVector<WeightedCopy> Whole;
    for (MachineInstr *MI : Lowered.Copies)
      if (MI->isFullCopy())
        Whole.push_back({MI});
    joinCopies(E, Whole, Options.MayJoin);
    E.settle();
  }

  auto Finish = [&](Register Reg) {
    markKills(E.live(), Reg);
    markDeadDefs(E.live(), Reg);
    if (Options.RangeChanged)
      Options.RangeChanged(E.live(), Reg);
  };
  if (HasNewBlocks || Options.MayJoin)
    for (unsigned Index : seq(MRI.getNumVirtRegs()))
      Finish(Register::index2VirtReg(Index));
  else
    for_each(Lowered.Changed, Finish);
  if (Options.MayJoin)
    hideKillsNearJoins(MF);
  return true;
}

} // namespace regproof::engine
