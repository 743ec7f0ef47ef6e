#include "engine/coalescer/join/Rewrite.h"
#include "engine/edits/DebugValues.h"
#include "engine/edits/Flags.h"

using namespace llvm;

namespace regproof::engine {

/// A debug use after the last read of its value stays true only until another
/// member is written.
static void
dropOverwrittenDebugUses(Editor &E, const Web &W,
                         const SmallPtrSetImpl<MachineInstr *> &Gone) {
  auto IsOverwritten = [&](const DebugUse &Use) {
    CodeSlot End = Use.Held->End;
    for (const LaneRange &Run : W.Runs)
      for (const LiveSegment &Seg : Run.Live.after(End)) {
        if (Seg.Begin >= Use.At)
          break;
        if (Seg.beginsAtDef() && Seg.Begin.position() >= End.position() &&
            !Gone.contains(E.slots().instrAt(Seg.Begin)))
          return true;
      }
    return false;
  };
  for (Register Member : W.Members)
    for (const DebugUse &Use : debugUses(E.live(), Member))
      if (!Use.Held || (!Use.isLive() && IsOverwritten(Use)))
        Use.drop();
}

static void rewriteDebugInfo(Editor &E, Webs &All,
                             ArrayRef<MachineInstr *> Copies) {
  SmallPtrSet<MachineInstr *, 32> Gone(Copies.begin(), Copies.end());
  for (const Web &W : All.all())
    if (W.Members.size() > 1)
      dropOverwrittenDebugUses(E, W, Gone);

  dropDeadDebugPhis(E.live(), E.MF);
  for (auto &[Number, Phi] : E.MF.DebugPHIPositions)
    if (std::optional<WebPlace> P = All.find(Phi.Reg, Phi.SubReg)) {
      Phi.Reg = All[P->Id].Members.front();
      Phi.SubReg = P->SubReg;
    }
}

/// A sub-register def must now keep what other members hold, and an
/// IMPLICIT_DEF must not end it.
static void rewriteDefs(Editor &E, const Web &W) {
  bool TracksLanes = E.MRI.shouldTrackSubRegLiveness(*W.Class);
  for (MachineOperand &Def :
       make_early_inc_range(E.MRI.def_operands(W.Members.front()))) {
    MachineInstr &MI = *Def.getParent();
    if (!Def.getSubReg() && !MI.isImplicitDef())
      continue;
    CodeSlot At = E.slots().slot(MI).with(phaseOf(Def));
    LaneBitmask Written = E.TRI.getSubRegIndexLaneMask(Def.getSubReg());
    LaneBitmask Others = W.Class->getLaneMask() & ~Written;
    if (MI.isImplicitDef() && isLiveAcross(W.Runs, Written, At))
      E.unlink(MI);
    else if (Def.getSubReg() && TracksLanes && Others.any())
      Def.setIsUndef(!isLiveAcross(W.Runs, Others, At));
    else if (Def.getSubReg())
      Def.setIsUndef(!isLiveInto(W.Runs, LaneBitmask::getAll(), At));
  }
}

static bool isIdle(const MachineInstr &MI) {
  return MI.isIdentityCopy() && MI.getNumOperands() == 2 &&
         !MI.getOperand(1).isUndef();
}

static void rewriteWeb(Editor &E, const Webs &All, const Web &W) {
  Register Leader = W.Members.front();
  bool HasSubRegs = false;
  // Copies that nobody asked about can come to move nothing too.
  SmallVector<MachineInstr *> Idle;
  for (Register Member : W.Members) {
    unsigned Index = All.find(Member)->SubReg;
    for (MachineOperand &MO :
         make_early_inc_range(E.MRI.reg_operands(Member))) {
      MO.setReg(Leader);
      MO.setSubReg(E.TRI.composeSubRegIndices(Index, MO.getSubReg()));
      HasSubRegs |= MO.getSubReg() != 0;
      if (MO.isUse())
        MO.setIsKill(false);
      if (isIdle(*MO.getParent()))
        Idle.push_back(MO.getParent());
    }
    E.live().changed(Member);
    if (Member != Leader)
      E.TRI.updateRegAllocHint(Member, Leader, E.MF);
  }
  for (MachineInstr *MI : Idle)
    if (MI->getParent() && isIdle(*MI))
      E.unlink(*MI);
  E.MRI.setRegClass(Leader, W.Class);
  if (HasSubRegs || W.NeedsFlagRepair)
    rewriteDefs(E, W);
  if (W.NeedsFlagRepair)
    E.touch(Leader);
}

void rewriteWebs(Editor &E, Webs &All, ArrayRef<MachineInstr *> Copies) {
  if (E.slots().hasDebugInstrs() || !E.MF.DebugPHIPositions.empty())
    rewriteDebugInfo(E, All, Copies);
  for (MachineInstr *MI : Copies)
    E.unlink(*MI);
  for (const Web &W : All.all())
    if (W.Members.size() > 1)
      rewriteWeb(E, All, W);
}

} // namespace regproof::engine
