#include "prover/search/Points.h"
#include "prover/recast/Tests.h"

using namespace llvm;

namespace regproof::prover {

constexpr unsigned MaxPathLength = 200, MaxFolded = 24;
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

/// Whether \p S can be run whether or not it is reached.
static bool mayBeSpeculated(const Program &P, SegmentId S, Side Of) {
  const Segment &Own = P.Segments[S];
  return Own.NumEvents == !Own.Decision.empty() && !Own.Succs.empty() &&
         Own.Succs.size() <= 2 && none_of(P.nodes(S), [&](NodeId N) {
           return P.Terms[N].isUnmarkedLoad() ||
                  (Of == BeforeSide && P.Terms[N].Does == Effect::Reads);
         });
}

/// How many runs of Select nodes in \p S have one test of the same flags. One
/// that only makes a number of its condition is no choice.
static int choicesIn(const Program &P, SegmentId S) {
  const Graph &G = P.Terms;
  int Count = 0;
  std::pair<uint64_t, Piece> Last;
  for (NodeId N : P.nodes(S)) {
    if (G[N].Kind != Op::Select || G[N].Width == 1)
      continue;
    Piece Tested = G.pieces(G.arg(N, 0)).front();
    uint64_t Table = G[Tested.Node].Payload;
    while (G[Tested.Node].Kind == Op::Holds ||
           G[Tested.Node].Kind == Op::Freeze)
      Tested = G.pieces(G.arg(Tested.Node, 0)).front();
    Count += std::exchange(Last, {Table, Tested}) != std::pair(Table, Tested);
  }
  return Count;
}

/// A hash of the events and operations from \p S on, whatever the joins.
static uint64_t outlook(const Program &P, SegmentId S, unsigned Branches) {
  uint64_t Hash = 0;
  for (unsigned Steps = 0; Steps != 8; ++Steps) {
    for (NodeId N : P.nodes(S))
      if (const Node &Own = P.Terms[N];
          isEvent(Own.Does) || Own.Loads || Own.Kind == Op::Symbol)
        Hash += hash_combine(Own.Kind, Own.Payload);
    if (P.Segments[S].Succs.size() != 1)
      break;
    S = P.Segments[S].Succs.front();
  }
  for (SegmentId Next :
       Branches ? ArrayRef(P.Segments[S].Succs) : ArrayRef<SegmentId>())
    Hash += hash_value(outlook(P, Next, Branches - 1));
  return Hash;
}

namespace {
/// Code of one program that grows at its end.
struct Walk {
  Walk(const Program &Code, Side Of, SegmentId Start) : Code(&Code), Of(Of) {
    add(Start);
  }
  bool canGoOn() const { return Exits.size() == 1; }
  int operationsIn(SegmentId S) const {
    return count_if(Code->nodes(S),
                    [&](NodeId N) { return Code->Terms[N].Kind >= Op::Apply; });
  }
  void add(SegmentId S);
  /// Takes in the code after its branch, up to a join or another branch.
  bool fold();

  /// Whether another segment would bring this closer to \p Other.
  bool lagsBehind(const Walk &Other) const {
    if (!canGoOn() || !Other.canGoOn())
      return canGoOn();
    if (Events != Other.Events)
      return Events < Other.Events;
    int Gap = Other.Operations - Operations;
    return std::abs(Gap - operationsIn(Exits.front())) < Gap;
  }

  const Program *Code;
  Side Of;
  SmallVector<SegmentId, 2> Path, Exits;
  /// Branches on conditions are no events here.
  int Events = 0, Operations = 0;
  /// How many conditions choose between values, and how many branches are
  /// folded.
  int Choices = 0, Folded = 0;
  bool EndsInFold = false;
};
} // namespace

void Walk::add(SegmentId S) {
  const Program &P = *Code;
  const Segment &Own = P.Segments[S];
  Path.push_back(S);
  erase(Exits, S);
  for (SegmentId Succ : takenSuccessors(P, S))
    if (!is_contained(Exits, Succ))
      Exits.push_back(Succ);
  Events += Own.NumEvents - !Own.Decision.empty();
  Operations += operationsIn(S);
  Choices += choicesIn(P, S);
  EndsInFold = false;
}

bool Walk::fold() {
  const Program &P = *Code;
  if (Exits.size() != 2 || P.Segments[Path.back()].Succs.size() > 2 ||
      (!EndsInFold && P.Segments[Path.back()].Decision.empty()))
    return false;
  size_t Begin = Path.size();
  auto IsReady = [&](SegmentId S, size_t Succs) {
    return P.Segments[S].Succs.size() == Succs && mayBeSpeculated(P, S, Of) &&
           all_of(P.Segments[S].Preds,
                  [&](SegmentId Pred) { return is_contained(Path, Pred); }) &&
           !is_contained(Path, S);
  };
  // A further branch is taken in only if it shares a target, as in `a && b`, or
  // if its ways join again.
  auto Shares = [&](SegmentId S) {
    auto Through = [&](SegmentId Edge) {
      return P.Segments[Edge].Succs.size() == 1 && mayBeSpeculated(P, Edge, Of)
                 ? P.Segments[Edge].Succs.front()
                 : Edge;
    };
    SegmentId Left = Through(P.Segments[S].Succs[0]),
              Right = Through(P.Segments[S].Succs[1]);
    return Left == Right || is_contained(Exits, Left) ||
           is_contained(Exits, Right);
  };
  for (bool TookBranch = false;
       Exits.size() > 1 && Path.size() - Begin < MaxFolded;) {
    SegmentId *Next =
        find_if(Exits, [&](SegmentId S) { return IsReady(S, 1); });
    if (Next == Exits.end() && !std::exchange(TookBranch, true))
      Next = find_if(Exits,
                     [&](SegmentId S) { return IsReady(S, 2) && Shares(S); });
    if (Next == Exits.end())
      break;
    add(*Next);
  }
  ++Folded;
  EndsInFold = true;
  return Path.size() != Begin && Exits.size() <= 2;
}

/// Grows both until they end alike. Returns false if they cannot.
static bool align(Walk &Old, Walk &New) {
  while (Old.Path.size() + New.Path.size() < MaxPathLength) {
    if (Old.lagsBehind(New) || New.lagsBehind(Old)) {
      Walk &Behind = Old.lagsBehind(New) ? Old : New;
      Behind.add(Behind.Exits.front());
      continue;
    }
    bool IsLevel =
        Old.Events == New.Events && Old.Exits.size() == New.Exits.size();
    int Gap = Old.Choices - New.Choices;
    if (IsLevel && (!Gap || (Gap > 0 ? New : Old).Folded >= std::abs(Gap)))
      return true;
    Walk &Lacking = Old.Events != New.Events
                        ? (Old.Events < New.Events ? Old : New)
                    : !IsLevel ? (Old.Exits.size() == 2 ? Old : New)
                    : Gap > 0  ? New
                               : Old;
    Walk Longer = Lacking;
    if (!Longer.fold())
      return IsLevel;
    Lacking = std::move(Longer);
  }
  return false;
}

std::vector<Point> findPoints(const Program &Before, const Program &After) {
  std::vector<Point> Points{{{0}, {0}}};
  DenseMap<std::pair<SegmentId, SegmentId>, SegmentId> ByStart;
  int64_t Budget =
      int64_t(MaxGrowth) *
      (Before.Terms.size() + After.Terms.size() + Before.Segments.size());
  for (unsigned Index = 0; Index != Points.size(); ++Index) {
    Walk Old(Before, BeforeSide, Points[Index].Before.front());
    Walk New(After, AfterSide, Points[Index].After.front());
    if (!align(Old, New))
      return {};
    Budget -= Old.Operations + New.Operations + 1;
    if (Budget < 0)
      return {};
    // A folded branch may have either polarity, and so may one whose compare
    // has had its operands exchanged.
    auto IsTest = [](const Walk &W) {
      return W.EndsInFold || !W.Code->Segments[W.Path.back()].Decision.empty();
    };
    bool SplitsEdges =
        Old.Exits.size() == 2 && (Old.EndsInFold || New.EndsInFold);
    auto Differs = [&](unsigned Depth, unsigned B, unsigned A) {
      return outlook(Before, Old.Exits[B], Depth) !=
             outlook(After, New.Exits[A], Depth);
    };
    for (unsigned Depth : seq(SplitsEdges || (Old.Exits.size() == 2 &&
                                              IsTest(Old) && IsTest(New))
                                  ? 4U
                                  : 0U))
      if (int Straight = Differs(Depth, 0, 0) + Differs(Depth, 1, 1),
          Crossed = Differs(Depth, 0, 1) + Differs(Depth, 1, 0);
          Straight != Crossed) {
        // Only a perfect match outweighs the order of two plain branches.
        if (Crossed < Straight && (SplitsEdges || !Crossed)) {
          std::ranges::reverse((Old.EndsInFold ? Old : New).Exits);
          SplitsEdges = true;
        }
        break;
      }
    Point At{Old.Path, New.Path, {}, SplitsEdges};
    for (auto [B, A] : zip(Old.Exits, New.Exits)) {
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
