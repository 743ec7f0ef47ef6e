#include "prover/search/Points.h"

using namespace llvm;

namespace regproof::prover {

constexpr unsigned MaxPathLength = 16;
/// How many times their own size the points may make the programs.
constexpr unsigned MaxGrowth = 8;

SegmentId findShapeMismatch(const Program &Before, const Program &After) {
  // Segments are numbered as they are found, so if the counts differ, so does
  // the successor list of one that both have.
  for (auto [S, B, A] :
       zip(seq<SegmentId>(0, NoId), Before.Segments, After.Segments))
    if (B.Succs != A.Succs || B.Decision != A.Decision)
      return S;
  return NoId;
}

namespace {
/// A path through one program that grows at its end.
struct Walk {
  Walk(const Program &P, SmallVectorImpl<SegmentId> &Path) : P(P), Path(Path) {
    count(Path.front());
  }
  const Segment &last() const { return P.Segments[Path.back()]; }
  bool canGoOn() const { return last().Succs.size() == 1; }
  int operationsIn(SegmentId S) const {
    return count_if(P.nodes(S),
                    [&](NodeId N) { return P.Terms[N].Kind >= Op::Apply; });
  }
  void count(SegmentId S) {
    Events += P.Segments[S].NumEvents;
    Operations += operationsIn(S);
  }
  void goOn() { count(Path.emplace_back(last().Succs.front())); }

  /// Whether another segment would bring this closer to \p Other.
  bool lagsBehind(const Walk &Other) const {
    if (!canGoOn() || !Other.canGoOn())
      return canGoOn();
    if (Events != Other.Events)
      return Events < Other.Events;
    int Gap = Other.Operations - Operations;
    return std::abs(Gap - operationsIn(last().Succs.front())) < Gap;
  }

  const Program &P;
  SmallVectorImpl<SegmentId> &Path;
  int Events = 0, Operations = 0;
};
} // namespace

std::vector<Point> findPoints(const Program &Before, const Program &After) {
  std::vector<Point> Points{{{0}, {0}}};
  DenseMap<std::pair<SegmentId, SegmentId>, SegmentId> ByStart;
  int64_t Budget =
      int64_t(MaxGrowth) *
      (Before.Terms.size() + After.Terms.size() + Before.Segments.size());
  for (unsigned Index = 0; Index != Points.size(); ++Index) {
    Point At = Points[Index];
    Walk Old(Before, At.Before), New(After, At.After);
    while (Old.lagsBehind(New) || New.lagsBehind(Old)) {
      if (At.Before.size() + At.After.size() == MaxPathLength)
        return {};
      (Old.lagsBehind(New) ? Old : New).goOn();
    }
    Budget -= Old.Operations + New.Operations + 1;
    if (Budget < 0 || Old.Events != New.Events ||
        Old.last().Succs.size() != New.last().Succs.size() ||
        Old.last().Decision != New.last().Decision)
      return {};
    for (auto [B, A] : zip(Old.last().Succs, New.last().Succs)) {
      auto [Entry, IsNew] = ByStart.try_emplace({B, A}, Points.size());
      if (IsNew)
        Points.push_back({{B}, {A}});
      At.Succs.push_back(Entry->second);
    }
    Points[Index] = std::move(At);
  }
  return Points;
}

} // namespace regproof::prover
