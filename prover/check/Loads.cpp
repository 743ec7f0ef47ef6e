// A load is no event, but it is not free either: it sees memory as it then is,
// it may fault, and without a memory operand it may be volatile. Nor is an
// uninterpreted instruction that Before never has known to be legal.

#include "prover/check/Checker.h"

using namespace llvm;

namespace regproof::prover {

bool Checker::seeSameMemory(NodeId B, NodeId A) {
  Node NB = Old[B], NA = New[A];
  if (NB.Does == Effect::None)
    return true;
  SegmentId S = NB.Segment;
  if (NA.Does == Effect::None || NA.Segment != S)
    return false;
  auto Candidates = Permuted[S] ? seq(After.program().Segments[S].NumEvents)
                                : seq(std::min(NB.Clock, NA.Clock),
                                      std::max(NB.Clock, NA.Clock));
  return all_of(Candidates, [&](unsigned Position) {
    NodeId Other = partnerOf(S, Position);
    bool IsPassed = (Position < NA.Clock) != (Old[Other].Clock < NB.Clock);
    return !IsPassed ||
           (Old[Other].Does == Effect::Stores && !Before.mayAlias(Other, B));
  });
}

/// A load that may fault reads memory that may change, so a claim keeps it in
/// its point and among the same calls.
void Checker::checkLoads() {
  BitVector IsOld(New.size());
  DenseMap<NodeId, NodeId> Keepers;
  for (const Claim &C : Proof.Claims) {
    if (C.By != Reason::Operation && C.By != Reason::Commuted)
      continue;
    AtBefore = C.Holds.Before.Node;
    AtAfter = C.Holds.After.Node;
    IsOld.set(AtAfter);
    if (Old[AtBefore].isUnmarkedLoad())
      require(Requirement::UnmarkedIsKept,
              Keepers.try_emplace(AtBefore, AtAfter).first->second == AtAfter &&
                  Old[AtBefore].Width == New[AtAfter].Width);
  }

  DenseSet<uint64_t> Instructions;
  for (NodeId B : seq(Old.size()))
    if (Old[B].IsInstruction)
      Instructions.insert(Old[B].Payload);

  for (SegmentId S : seq<SegmentId>(Permuted.size())) {
    AtBefore = NoId;
    for (NodeId A : After.program().nodes(S)) {
      AtAfter = A;
      if (New[A].needsOrigin())
        require(Requirement::HasOrigin, IsOld[A]);
      else if (New[A].IsInstruction && !isEvent(New[A].Does) && !IsOld[A])
        require(Requirement::KnownInstruction,
                Instructions.contains(New[A].Payload));
    }
    NodeId Last = 0;
    for (NodeId B : Before.program().nodes(S))
      if (Old[B].isUnmarkedLoad()) {
        AtBefore = B;
        AtAfter = Keepers.contains(B) ? Keepers[B] : NoId;
        if (require(Requirement::UnmarkedIsKept,
                    AtAfter != NoId && AtAfter > Last))
          Last = AtAfter;
      }
  }
}

} // namespace regproof::prover
