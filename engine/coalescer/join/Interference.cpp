#include "engine/coalescer/join/Interference.h"

using namespace llvm;

namespace regproof::engine {

Conflict Interference::check(const Join &J) {
  Pending.clear();
  Conflict Found = Conflict::None;
  for (const LaneRange &DstRun : All[J.Dst].Runs) {
    LaneBitmask DstLanes = All.shift(DstRun.Lanes, J.Placing.DstIndex);
    for (const LaneRange &SrcRun : All[J.Src].Runs) {
      LaneBitmask SrcLanes = All.shift(SrcRun.Lanes, J.Placing.SrcIndex);
      auto Agree = [&](const LiveSegment &D, const LiveSegment &S) {
        if (D.beginsAtDef() && D.Begin >= S.Begin)
          Found = checkDef(J, D, S, SrcLanes);
        else if (S.beginsAtDef() && S.Begin >= D.Begin)
          Found = checkDef(J, S, D, DstLanes);
        return Found == Conflict::None;
      };
      if ((DstLanes & SrcLanes).any() &&
          !DstRun.Live.allOverlaps(SrcRun.Live, Agree))
        return Found;
    }
  }
  return Conflict::None;
}

bool Interference::commit() {
  Redundant.insert(Pending.begin(), Pending.end());
  return !Pending.empty();
}

Conflict Interference::checkDef(const Join &J, const LiveSegment &Written,
                                const LiveSegment &Held, LaneBitmask Lanes) {
  std::optional<Copy> C = copyAt(Written.Begin);
  if (!C || !C->isVirtual() || C->source().isUndef())
    return Conflict::Final;
  std::optional<WebPlace> To = placeAfter(J, C->Dst, C->DstSub);
  if (To == placeAfter(J, C->Src, C->SrcSub) || Redundant.contains(C->MI))
    return Conflict::None;

  // The copy can go only if what is held stands in for all that it writes.
  LaneBitmask Needed = All.shift(LaneBitmask::getAll(), To->SubReg) &
                       J.Placing.Class->getLaneMask();
  if ((Needed & ~Lanes).any() || !C->isWhole(E.MRI) ||
      !holdsSource(J, *C, *To, Held))
    return Conflict::AtCopy;
  Pending.push_back(C->MI);
  return Conflict::None;
}

/// A value dominates each point where it or a copy of it is live. So two
/// registers that have one origin hold the same execution of it, in loops too.
bool Interference::holdsSource(const Join &J, const Copy &C, WebPlace To,
                               const LiveSegment &Held) {
  Origin Wanted = originOf(C);
  if (Wanted.Value == Held.Value)
    return placeAfter(J, Wanted.Reg) == To;
  std::optional<Copy> Sibling = copyAt(Held.Value);
  return Sibling && Sibling->isWhole(E.MRI) &&
         placeAfter(J, Sibling->Dst) == To && originOf(*Sibling) == Wanted;
}

std::optional<WebPlace> Interference::placeAfter(const Join &J, Register Reg,
                                                 unsigned SubReg) const {
  std::optional<WebPlace> P = All.find(Reg, SubReg);
  if (!P || (P->Id != J.Dst && P->Id != J.Src))
    return std::nullopt;
  unsigned Index = P->Id == J.Dst ? J.Placing.DstIndex : J.Placing.SrcIndex;
  return WebPlace{J.Dst, E.TRI.composeSubRegIndices(Index, P->SubReg)};
}

std::optional<Copy> Interference::copyAt(CodeSlot At) const {
  MachineInstr *MI = E.slots().instrAt(At);
  return MI ? Copy::of(*MI, E.TRI) : std::nullopt;
}

Interference::Origin Interference::originOf(Copy C) {
  SmallVector<const MachineInstr *> Chain;
  Origin Found;
  for (;;) {
    // Until more is known a copy is its own origin, which also ends the cycles
    // that unreachable code can hold.
    CodeSlot At = E.slots().slot(*C.MI);
    auto [Entry, IsNew] = Origins.try_emplace(C.MI, Origin{C.Dst, At});
    Found = Entry->second;
    const LiveSegment *Read =
        IsNew ? E.live().range(C.Src).before(At) : nullptr;
    if (!Read)
      break;
    Chain.push_back(C.MI);
    Found = {C.Src, Read->Value};
    std::optional<Copy> Earlier = copyAt(Read->Value);
    if (!Earlier || !Earlier->isWhole(E.MRI))
      break;
    C = *Earlier;
  }
  for (const MachineInstr *MI : Chain)
    Origins[MI] = Found;
  return Found;
}

} // namespace regproof::engine
