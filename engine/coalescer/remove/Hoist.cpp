// Moves a copy out of a merge, when one way in has just made the reverse copy.
//
//   bb.0: %a = ...                   bb.0: %a = ...; %b = COPY %a
//   bb.1: %b = COPY %a         =>    bb.1:
//         ...; %a = COPY %b                ...; %a = COPY %b
//         JCC %bb.1                        JCC %bb.1

#include "engine/coalescer/remove/Removals.h"
#include "llvm/ADT/Statistic.h"

using namespace llvm;

#define DEBUG_TYPE "regproof-coalescer"
ALWAYS_ENABLED_STATISTIC(NumHoisted, "Copies moved to a colder predecessor");

namespace regproof::engine {

/// The slot of the reverse copy after which the sides of \p C stay equal to the
/// end of \p Pred, if there is one.
static std::optional<CodeSlot> equalSince(Sweep &S, const Copy &C,
                                          const MachineBasicBlock &Pred) {
  CodeSlot End = S.E.slots().end(Pred);
  const LiveSegment *Leaving = S.range(C.Src).before(End);
  MachineInstr *Reverse = S.definingCopy(Leaving, C.reversed());
  if (!Reverse || Reverse->getParent() != &Pred)
    return std::nullopt;
  CodeSlot From = Leaving->Value;
  if (!S.isCurrent(C.Src, From, End) || !S.isCurrent(C.Dst, From, End) ||
      S.range(C.Dst).hasDefBetween(From, End))
    return std::nullopt;
  return From;
}

/// A predecessor with one successor never runs more often than that does.
static bool canTakeCopy(Sweep &S, const Copy &C,
                        const MachineBasicBlock &Pred) {
  CodeSlot End = S.E.slots().end(Pred);
  CodeSlot Pos = S.E.slots().slotBefore(
      Pred, Pred.getFirstTerminator().getInstrIterator());
  const LiveSegment *Leaving = S.range(C.Src).before(End);
  return Pred.succ_size() == 1 && &Pred != C.MI->getParent() && Leaving &&
         Leaving->Begin < Pos && !S.range(C.Dst).overlaps(Pos, End) &&
         S.isCurrent(C.Src, Pos, End) && S.isCurrent(C.Dst, Pos, End);
}

bool removeByHoisting(Sweep &S, const Copy &C) {
  Editor &E = S.E;
  MachineBasicBlock &MBB = *C.MI->getParent();
  if (MBB.pred_size() != 2 || MBB.isEntryBlock() || MBB.isEHPad() ||
      MBB.isInlineAsmBrIndirectTarget() || !E.slots().graph().isAllReachable())
    return false;
  CodeSlot Label = E.slots().begin(MBB), At = E.slots().slot(*C.MI);
  const LiveSegment *Read = S.range(C.Src).before(At);
  if (!Read || Read->Value != Label || S.range(C.Dst).overlaps(Label, At) ||
      !S.isCurrent(C.Src, Label, At) || !S.isCurrent(C.Dst, Label, At))
    return false;

  SmallVector<std::pair<CodeSlot, CodeSlot>, 3> Spans{{Label, At}};
  MachineBasicBlock *Needy = nullptr;
  for (MachineBasicBlock *Pred : MBB.predecessors())
    if (std::optional<CodeSlot> From = equalSince(S, C, *Pred))
      Spans.emplace_back(*From, E.slots().end(*Pred));
    else if (std::exchange(Needy, Pred) || !canTakeCopy(S, C, *Pred))
      return false;

  for (auto [First, Last] : Spans)
    S.willEdit(C.Dst, First, Last);
  if (Needy) {
    MachineInstr &Moved = *E.MF.CloneMachineInstr(C.MI);
    Needy->insert(Needy->getFirstTerminator(), &Moved);
    S.inserted(Moved);
    for (Register Reg : {C.Src, C.Dst})
      S.willEdit(Reg, E.slots().slot(Moved), E.slots().end(*Needy));
  }
  E.erase(*C.MI);
  ++NumHoisted;
  return true;
}

} // namespace regproof::engine
