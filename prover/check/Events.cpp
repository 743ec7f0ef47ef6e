// Each point has the same events on both sides, and leaves by the same edge.

#include "prover/check/Checker.h"

using namespace llvm;

namespace regproof::prover {

/// The event of Before for the one at \p Position in After's point \p S.
NodeId Checker::partnerOf(SegmentId S, unsigned Position) const {
  unsigned Index = After.program().Segments[S].FirstEvent + Position;
  return Before.program().events(S)[Proof.Partners[Index].Position].Id;
}

bool Checker::checkPairing(SegmentId S) {
  const Segment &From = Before.program().Segments[S];
  const Segment &To = After.program().Segments[S];
  AtBefore = AtAfter = NoId;
  require(Requirement::SameBranches, From.Decision == To.Decision);
  if (!require(Requirement::EventsPair, From.NumEvents == To.NumEvents))
    return false;

  // An insertion sort meets just the pairs of events that changed places.
  SmallVector<NodeId, 16> Sorted;
  for (auto [Position, E] : enumerate(After.program().events(S))) {
    AtAfter = E.Id;
    AtBefore = partnerOf(S, Position);
    NodeId *Place = Sorted.end();
    for (; Place != Sorted.begin() && Place[-1] >= AtBefore; --Place) {
      NodeId Passed = Place[-1];
      if (!require(Requirement::EventsPair, Passed != AtBefore))
        return false;
      Permuted.set(S);
      require(Requirement::EventOrder,
              Old[Passed].Does == Effect::Stores &&
                  Old[AtBefore].Does == Effect::Stores &&
                  !Before.mayAlias(Passed, AtBefore));
    }
    Sorted.insert(Place, AtBefore);
  }
  return true;
}

void Checker::checkObservations(NodeId B, NodeId A) {
  ArrayRef From = Before.program().observed(B),
           To = After.program().observed(A);
  for (const Observed &Place : concat<const Observed>(From, To)) {
    Pieces OldBits, NewBits;
    if (require(Requirement::Observations,
                Before.resolveObserved(B, Place, OldBits) &&
                    After.resolveObserved(A, Place, NewBits)))
      requireRefined(Requirement::Observations, OldBits, NewBits);
  }
}

void Checker::checkEvents(SegmentId S) {
  unsigned First = After.program().Segments[S].FirstEvent;
  for (auto [Position, E] : enumerate(After.program().events(S))) {
    AtAfter = E.Id;
    AtBefore = partnerOf(S, Position);
    checkOperation({{AtBefore}, {AtAfter}},
                   Proof.Partners[First + Position].IsCommuted);
    checkObservations(AtBefore, AtAfter);
  }
}

} // namespace regproof::prover
