#include "engine/edits/Flags.h"

using namespace llvm;

namespace regproof::engine {

bool isLiveAcross(ArrayRef<LaneRange> Parts, LaneBitmask Lanes, CodeSlot At) {
  return any_of(Parts, [&](const LaneRange &Part) {
    const LiveSegment *Seg =
        (Part.Lanes & Lanes).any() ? Part.Live.at(At) : nullptr;
    return Seg && Seg->Value.position() != At.position();
  });
}

bool isLiveInto(ArrayRef<LaneRange> Parts, LaneBitmask Lanes, CodeSlot At) {
  return any_of(Parts, [&](const LaneRange &Part) {
    return (Part.Lanes & Lanes).any() &&
           Part.Live.before(std::min(At, At.with(CodeSlot::EarlyClobber)));
  });
}

void markUndefinedReads(Liveness &Live, Register Reg) {
  Mentions All = Live.mentions(Reg);
  LaneRange Whole{All.lanes(), Live.range(All)};
  ArrayRef<LaneRange> Parts =
      All.hasSubRegDefs() ? Live.laneRanges(All) : ArrayRef(Whole);
  bool Changed = false;
  for (const RegMention &M : All) {
    if (!M.Op->readsReg() || M.Op->getParent()->isBundled())
      continue;
    // What a sub-register def keeps may have no lane, so it asks the main
    // range.
    bool SeesValue = isLiveInto(M.Op->isUse() ? Parts : ArrayRef(Whole),
                                All.lanes(*M.Op), M.At);
    if (!SeesValue) {
      M.Op->setIsUndef();
      Changed = true;
    }
  }
  if (Changed)
    Live.changed(Reg);
}

bool markDeadDefs(Liveness &Live, Register Reg) {
  Range Main = Live.range(Reg);
  bool Found = false;
  for (MachineOperand &Def : Live.function().getRegInfo().def_operands(Reg)) {
    const MachineInstr &MI = *Def.getParent();
    bool IsDead = Main.at(Live.slots().slot(MI))->isDeadDef();
    // Inside a bundle, a read that no range shows may follow.
    Def.setIsDead(IsDead && (!MI.isBundled() || Def.isDead()));
    Found |= Def.isDead();
  }
  return Found;
}

void markKills(Liveness &Live, Register Reg) {
  Mentions All = Live.mentions(Reg);
  Range Main = Live.range(All);
  const MachineInstr *Killer = nullptr;
  for (const RegMention &M : All) {
    if (M.Op->isDef())
      continue;
    const MachineInstr *MI = M.Op->getParent();
    const LiveSegment *Seen = Main.before(M.At);
    M.Op->setIsKill(M.Op->readsReg() && Seen && Seen->End == M.At &&
                    MI != Killer && !MI->isPHI() && !MI->isBundled());
    if (M.Op->isKill())
      Killer = MI;
  }
}

} // namespace regproof::engine
