#include "prover/refute/Volatiles.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace regproof::prover {

static Effect lastEffect(const Program &P, SegmentId S) {
  return P.events(S).empty() ? Effect::None
                             : P.Terms[P.events(S).back().Id].Does;
}

/// The fewest that a path to a return has. 0 if the function may run into
/// `unreachable`, after which anything goes.
static unsigned fewestToReturn(const Flow &Code) {
  const Program &P = Code.program();
  SmallVector<unsigned> Above(P.Segments.size(), UINT_MAX);
  Above[0] = 0;
  unsigned Fewest = UINT_MAX;
  for (SmallVector<SegmentId> Work{0}; !Work.empty();) {
    SegmentId S = Work.pop_back_val();
    unsigned Count = Above[S] + count_if(P.events(S), [&](const Event &E) {
                       return P.Terms[E.Id].Does == Effect::Volatile;
                     });
    if (lastEffect(P, S) == Effect::Returns)
      Fewest = std::min(Fewest, Count);
    else if (P.Segments[S].Succs.empty() && lastEffect(P, S) != Effect::Calls)
      return 0;
    for (SegmentId Succ : P.Segments[S].Succs)
      if (Count < Above[Succ]) {
        Above[Succ] = Count;
        Work.push_back(Succ);
      }
  }
  return Fewest == UINT_MAX ? 0 : Fewest;
}

/// By segment, the most that a path has which starts in one of \p Starts and
/// goes along \p Edges up to that segment, though no more than \p Limit. -1 if
/// there is no such path.
static SmallVector<int> mostAlong(const Program &P, ArrayRef<int> Own,
                                  SmallVector<SegmentId> Starts,
                                  SmallVector<SegmentId, 2> Segment::*Edges,
                                  int Limit) {
  SmallVector<int> Most(P.Segments.size(), -1);
  for (SegmentId S : Starts)
    Most[S] = 0;
  while (!Starts.empty()) {
    SegmentId S = Starts.pop_back_val();
    int Count = std::min(Most[S] + Own[S], Limit);
    for (SegmentId Next : P.Segments[S].*Edges)
      if (Count > Most[Next]) {
        Most[Next] = Count;
        Starts.push_back(Next);
      }
  }
  return Most;
}

/// It may be that of a function which the accesses have moved to.
static bool namesNewSymbol(const Program &Before, const Program &After) {
  DenseSet<uint64_t> Known;
  for (NodeId Id : seq(Before.Terms.size()))
    if (Before.Terms[Id].Kind == Op::Symbol)
      Known.insert(Before.Terms[Id].Payload);
  return any_of(seq(After.Terms.size()), [&](NodeId Id) {
    return After.Terms[Id].Kind == Op::Symbol &&
           !Known.contains(After.Terms[Id].Payload);
  });
}

std::optional<VolatileGap> findVolatileGap(const Flow &Before,
                                           const Flow &After) {
  // Bounds the rounds that a loop takes to count up.
  constexpr unsigned MaxCounted = 64;
  const Program &Old = Before.program(), &New = After.program();
  const Event *Access = find_if(ArrayRef(Old.Events), [&](const Event &E) {
    return Old.Terms[E.Id].Does == Effect::Volatile;
  });
  if (Access == ArrayRef(Old.Events).end())
    return std::nullopt;
  if (namesNewSymbol(Old, New))
    return std::nullopt;
  int Wanted = std::min(fewestToReturn(Before), MaxCounted);

  auto Segments = seq<SegmentId>(New.Segments.size());
  // What has lost its memory operands may still be volatile, and so may what
  // has other side effects too.
  auto Own = to_vector(map_range(Segments, [&](SegmentId S) -> int {
    return count_if(New.nodes(S), [&](NodeId Id) {
      const Node &N = New.Terms[Id];
      return N.Does == Effect::Volatile ||
             (N.touchesMemory() && N.Does != Effect::Calls &&
              (N.Does == Effect::Other ||
               New.Memory->positions(N.Origin) == 0));
    });
  }));
  auto Returns = to_vector(make_filter_range(Segments, [&](SegmentId S) {
    return lastEffect(New, S) == Effect::Returns;
  }));
  SmallVector<int> Above = mostAlong(New, Own, {0}, &Segment::Succs, Wanted),
                   Below = mostAlong(New, Own, {Returns.begin(), Returns.end()},
                                     &Segment::Preds, Wanted);
  for (SegmentId S : Segments)
    if (Below[S] >= 0 && Above[S] + Own[S] + Below[S] < Wanted)
      return VolatileGap{S, Old.Terms[Access->Id].Origin};
  return std::nullopt;
}

} // namespace regproof::prover
