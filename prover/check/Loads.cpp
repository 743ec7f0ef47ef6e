// A load is no event, but it is not free either: it sees memory as it then is,
// it may fault, and without a memory operand it may be volatile. Nor is an
// uninterpreted instruction that Before never has known to be legal.

#include "prover/check/Checker.h"

using namespace llvm;

namespace regproof::prover {

bool Checker::seeSameMemory(NodeId B, NodeId A) {
  Node NB = Old[B], NA = New[A];
  if (Before.isFreeAt(B, NA))
    return true;
  if (NA.Does < NB.Does || NB.IsConditional)
    return false;
  auto MayPass = [&](SegmentId S, auto Positions) {
    return all_of(Positions, [&](unsigned At) {
      return Before.mayPass(B, partnerOf(S, At));
    });
  };
  auto Count = [&](SegmentId S) {
    return After.program().Segments[S].NumEvents;
  };
  SegmentId S = NB.Segment;
  auto IsAbove = [&](unsigned At) {
    return Old[partnerOf(S, At)].Clock < NB.Clock;
  };
  if (NA.Segment == S)
    return MayPass(S, make_filter_range(Permuted[S]
                                            ? seq(Count(S))
                                            : seq(std::min(NB.Clock, NA.Clock),
                                                  std::max(NB.Clock, NA.Clock)),
                                        [&](unsigned At) {
                                          return (At < NA.Clock) != IsAbove(At);
                                        }));

  bool Sinks = Before.dominators().dominates(S, NA.Segment);
  return !NB.isUnmarkedLoad() &&
         MayPass(S, make_filter_range(
                        seq(Count(S)),
                        [&](unsigned At) { return IsAbove(At) != Sinks; })) &&
         MayPass(NA.Segment,
                 Sinks ? seq(NA.Clock) : seq(NA.Clock, Count(NA.Segment))) &&
         (Sinks ? Before.mayPassBetween(B, S, NA.Segment)
                : Before.mayPassBetween(B, NA.Segment, S));
}

/// Whether Before runs one of \p Origins, for which \p A is claimed to stand,
/// whenever After runs that. What lies between cannot end the run.
bool Checker::runsWhenever(NodeId A, ArrayRef<NodeId> Origins) {
  SegmentId S = New[A].Segment;
  auto HasOrigin = [&](SegmentId In) {
    return any_of(Origins, [&](NodeId B) {
      return Old[B].Segment == In && !(Old[B].Loads && Old[B].IsConditional);
    });
  };
  ArrayRef Succs = Before.program().Segments[S].Succs;
  return any_of(Origins,
                [&](NodeId B) {
                  // Where ways part, a promise may hold on just one of them.
                  bool IsPromise = !Old[B].Loads && !Old[B].IsInstruction;
                  bool IsHoisted =
                      Succs.size() == 1 &&
                      Before.dominators().dominates(S, Old[B].Segment);
                  return (Before.dominators().dominates(Old[B].Segment, S) &&
                          !(Old[B].Loads && Old[B].IsConditional)) ||
                         (Before.maySpeculate(B) && (!IsPromise || IsHoisted));
                }) ||
         (!Succs.empty() && all_of(Succs, HasOrigin));
}

/// Whether load \p B, as \p A, may have risen above an unmarked load, which may
/// acquire. \p Keepers has After's node for each of those that is kept.
bool Checker::overtakesUnmarked(NodeId B, NodeId A,
                                const std::map<NodeId, NodeId> &Keepers) {
  SegmentId From = Old[B].Segment, To = New[A].Segment;
  if (From == To) {
    auto Above = std::make_reverse_iterator(Keepers.lower_bound(B));
    return Above != Keepers.rend() && Old[Above->first].Segment == From &&
           Above->second > A;
  }
  return Before.dominators().dominates(To, From) &&
         any_of(Keepers, [&](auto Kept) {
           SegmentId In = Old[Kept.first].Segment;
           return (In == From && Kept.first < B) ||
                  (In == To ? Kept.second > A
                            : Before.dominators().dominates(To, In) &&
                                  !Before.program().Segments[In].Succs.empty());
         });
}

void Checker::checkLoads() {
  BitVector IsOld(New.size());
  DenseMap<NodeId, SmallVector<NodeId, 1>> Origins;
  std::map<NodeId, NodeId> Keepers;
  for (const Claim &C : Proof.Claims) {
    if (C.By != Reason::Operation && C.By != Reason::Commuted)
      continue;
    AtBefore = C.Holds.Before.Node;
    AtAfter = C.Holds.After.Node;
    IsOld.set(AtAfter);
    if (New[AtAfter].needsOrigin())
      Origins[AtAfter].push_back(AtBefore);
    if (Old[AtBefore].isUnmarkedLoad())
      require(Requirement::UnmarkedIsKept,
              Keepers.try_emplace(AtBefore, AtAfter).first->second == AtAfter &&
                  Old[AtBefore].Width == New[AtAfter].Width);
  }

  for (const auto &[A, Loads] : Origins)
    for (NodeId B : Loads) {
      AtBefore = B;
      AtAfter = A;
      if (Old[B].Does == Effect::Reads && !Old[B].isUnmarkedLoad())
        require(Requirement::UnmarkedIsKept, !overtakesUnmarked(B, A, Keepers));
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
        require(Requirement::HasOrigin, runsWhenever(A, Origins[A]));
      else if (New[A].IsInstruction && !isEvent(New[A].Does) && !IsOld[A])
        require(Requirement::KnownInstruction,
                Instructions.contains(New[A].Payload));
    }
    NodeId Last = 0;
    for (NodeId B : Before.program().nodes(S))
      if (Old[B].isUnmarkedLoad()) {
        AtBefore = B;
        AtAfter = Keepers.count(B) ? Keepers[B] : NoId;
        if (require(Requirement::UnmarkedIsKept,
                    AtAfter != NoId && AtAfter > Last))
          Last = AtAfter;
      }
  }
}

} // namespace regproof::prover
