#include "engine/coalescer/Coalescer.h"
#include "engine/coalescer/Inflate.h"
#include "engine/coalescer/Order.h"
#include "engine/coalescer/Ties.h"
#include "engine/coalescer/remove/Removals.h"
#include "engine/edits/DebugValues.h"
#include "llvm/ADT/Statistic.h"

using namespace llvm;

#define DEBUG_TYPE "regproof-coalescer"
ALWAYS_ENABLED_STATISTIC(NumRounds, "Rounds");

namespace regproof::engine {

using CopyList = std::vector<WeightedCopy>;

/// Keeps those of \p Copies that are still copies, and that \p Removes leaves.
template <typename Fn>
static void filterCopies(Editor &E, CopyList &Copies, Fn Removes) {
  erase_if(Copies, [&](const WeightedCopy &Next) {
    MachineInstr *MI = Next.MI;
    std::optional<Copy> C =
        MI->getParent() ? Copy::of(*MI, E.TRI) : std::nullopt;
    return !C || Removes(*C);
  });
}

static bool removeWithoutJoining(Sweep &S, const Copy &C, JoinFilter MayJoin) {
  if (removeByRematerializing(S, C))
    return true;
  if (C.Dst == C.Src || !C.coversAllLanes(S.E.MRI))
    return false;
  // A target may count on a copy between low halves to clear the high half.
  const TargetRegisterClass *Dst = S.E.MRI.getRegClass(C.Dst);
  if (C.DstSub && C.SrcSub &&
      !MayJoin(*C.MI, Dst, S.E.MRI.getRegClass(C.Src), {Dst}))
    return false;
  return removeByExtending(S, C) || removeByCommuting(S, C) ||
         removeByHoisting(S, C);
}

/// Whether \p Reg is copied twice into one register, so that a join with that
/// saves more than to name a constant register in its place.
static bool isCopiedTwice(const Editor &E, Register Reg) {
  SmallDenseSet<Register> Targets;
  return Reg.isVirtual() &&
         any_of(E.MRI.use_nodbg_instructions(Reg), [&](const MachineInstr &MI) {
           return MI.isFullCopy() && MI.getOperand(0).getReg().isVirtual() &&
                  !Targets.insert(MI.getOperand(0).getReg()).second;
         });
}

/// Adds to \p Mixed the registers that joined different classes.
/// \returns the copies that were made.
static CopyList runRound(Editor &E, CopyList Copies, JoinFilter MayJoin,
                         SmallVectorImpl<Register> &Mixed) {
  ++NumRounds;
  filterCopies(E, Copies, [&](const Copy &C) {
    return removeTrivialCopy(E, C) ||
           (!(C.Src.isPhysical() && isCopiedTwice(E, C.Dst)) &&
            removeReservedCopy(E, C));
  });
  E.settle();

  erase_if(Copies, [](const WeightedCopy &C) { return !C.MI->getParent(); });
  append_range(Mixed, joinCopies(E, Copies, MayJoin));
  E.settle();
  filterCopies(E, Copies,
               [&](const Copy &C) { return removeReservedCopy(E, C); });
  E.settle();

  Sweep S(E);
  filterCopies(E, Copies, [&](const Copy &C) {
    return !C.source().isUndef() && removeWithoutJoining(S, C, MayJoin);
  });
  E.settle();
  CopyList Made;
  for (MachineInstr *MI : S.newCopies())
    Made.push_back({MI});
  return Made;
}

bool coalesce(MachineFunction &MF, const MachineLoopInfo &Loops,
              JoinFilter MayJoin) {
  // After a second return, registers hold what they held at some later time, so
  // two variables that seem never to be live together may well be.
  if (MF.exposesReturnsTwice())
    return false;

  Editor E(MF);
  CopyList Left = orderCopies(E.slots().graph(), Loops);
  if (Left.empty())
    return false;
  chooseTiedInputs(E, Left);
  E.settle();
  SmallVector<Register> Mixed;
  for (CopyList Open = Left; !Open.empty();) {
    append_range(Left, runRound(E, std::exchange(Open, {}), MayJoin, Mixed));
    BitVector Settled = E.takeSettled();
    if (Settled.none())
      break;
    auto HasChanged = [&](Register Reg) {
      return Reg.isVirtual() && Settled[Reg.virtRegIndex()];
    };
    filterCopies(E, Left, [](const Copy &) { return false; });
    Open = Left;
    filterCopies(E, Open, [&](const Copy &C) {
      return !HasChanged(C.Dst) && !HasChanged(C.Src);
    });
  }
  for (Register Reg : Mixed)
    inflateClass(E, Reg);
  dropDeadDebugPhis(E.live(), MF);
  return true;
}

} // namespace regproof::engine
