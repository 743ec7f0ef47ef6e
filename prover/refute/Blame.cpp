#include "prover/refute/Blame.h"

using namespace llvm;

namespace regproof::prover {

static bool mentions(const Graph &G, const Node &Symbol) {
  return any_of(seq(G.size()), [&](NodeId N) {
    return G[N].Kind == Symbol.Kind && G[N].Payload == Symbol.Payload;
  });
}

/// Whether After names its local objects where Before does, but by other
/// numbers.
static bool renumbersLocals(const Program &Before, const Program &After) {
  auto LocalsOf = [](const Program &P) {
    SmallVector<uint64_t> Named;
    for (NodeId N : seq(P.Terms.size()))
      if (P.Terms[N].Kind == Op::Local)
        Named.push_back(P.Terms[N].Payload);
    return Named;
  };
  SmallVector<uint64_t> Old = LocalsOf(Before), New = LocalsOf(After);
  DenseMap<uint64_t, uint64_t> Became, Was;
  return Old != New &&
         std::ranges::equal(Old, New, [&](uint64_t B, uint64_t A) {
           return Became.try_emplace(B, A).first->second == A &&
                  Was.try_emplace(A, B).first->second == B;
         });
}

static void markInputs(const Graph &G, NodeId N, unsigned Depth,
                       BitVector &Marked) {
  Marked.set(N);
  for (Value Arg : Depth ? G.args(N) : ArrayRef<Value>())
    for (Piece P : G.pieces(Arg))
      if (!G.isConstant(P))
        markInputs(G, P.Node, Depth - 1, Marked);
}

/// The compares with zero that After has dropped, and what they looked at.
static BitVector findLostCompares(Trace &T) {
  const Graph &G = T.terms();
  BitVector Near(G.size());
  int Lost = 0;
  for (NodeId N : seq(G.size())) {
    if (G[N].Kind != Op::SubFlags ||
        G.pieces(G.arg(N, 1)).back() !=
            Piece{Graph::ZeroNode, 0, G.arg(N, 1).Width})
      continue;
    auto [Old, New] = T[N].Runs;
    Lost += int(Old) - int(New);
    if (!New)
      markInputs(G, N, /*Depth=*/3, Near);
  }
  return Lost > 0 ? Near : BitVector(G.size());
}

/// Whether \p N is an uninterpreted reader of a lost compare, or tests the
/// uninterpreted flags of what computed or read the compared value. Those flags
/// may serve as well as the compare.
static bool replacesCompare(const Graph &G, NodeId N, const BitVector &Near) {
  auto LowestOf = [&](Value V) { return G.pieces(V).front().Node; };
  return any_of(G.args(N), [&](Value Arg) {
    NodeId From = LowestOf(Arg);
    if (G[N].Kind == Op::Apply)
      return G[From].Kind == Op::SubFlags && Near[From];
    return G[N].Kind == Op::Holds && G[From].Kind == Op::Apply &&
           (Near[From] || any_of(G.args(From), [&](Value Input) {
              return Near[LowestOf(Input)] || (G.asNumber(Input) && Near.any());
            }));
  });
}

/// The instructions whose uninterpreted flags the path has branched on, and
/// their inputs.
static BitVector findTested(Trace &T) {
  const Graph &G = T.terms();
  BitVector Tested(G.size());
  for (Value Atoms : T.tested())
    for (Piece P : G.pieces(Atoms)) {
      NodeId From = G[P.Node].Kind == Op::Holds
                        ? G.pieces(G.arg(P.Node, 0)).front().Node
                        : P.Node;
      if (G[From].Kind == Op::Apply)
        markInputs(G, From, /*Depth=*/1, Tested);
    }
  return Tested;
}

static bool readsUndefined(const Graph &G, NodeId N) {
  return any_of(G.args(N), [&](Value Arg) {
    return all_of(G.pieces(Arg),
                  [&](Piece P) { return G[P.Node].Kind == Op::Undefined; });
  });
}

Blame::Blame(Trace &T, const Rules &Logic)
    : T(T), Unmatched(T.terms().size()), Chosen(T.terms().size()),
      Excused(T.terms().size()), Renumbered(T.terms().size()),
      Stepped(T.terms().size()), Tested(findTested(T)) {
  const Graph &G = T.terms();
  auto KindOf = [&](NodeId N) {
    return std::tuple(uint8_t(G[N].Kind), G[N].Payload, T[N].Version,
                      G[N].Width);
  };
  // For each kind of instruction, how many more Before has than After: in all,
  // and of those that only one side computes.
  DenseMap<decltype(KindOf(0)), std::pair<int, int>> Excess;
  DenseSet<decltype(KindOf(0))> OfBefore;

  for (NodeId N : seq(G.size())) {
    auto [Old, New] = T[N].Runs;
    if (Old)
      OfBefore.insert(KindOf(N));
    Excess[KindOf(N)].first += int(Old) - int(New);
    Excess[KindOf(N)].second += int(!New) - int(!Old);
  }

  // By instruction and arguments: which sides read memory at a time when the
  // other does not. If both do, the access has moved.
  auto AccessOf = [&](NodeId N) {
    return std::tuple(G[N].Kind, G[N].Payload, T[N].Args);
  };
  std::map<decltype(AccessOf(0)), std::array<bool, 2>> ReadsAlone;
  std::map<decltype(AccessOf(0)), unsigned> Versions;
  for (NodeId N : seq(G.size()))
    if (auto [Old, New] = T[N].Runs; G[N].Does == Effect::Reads) {
      ++Versions[AccessOf(N)];
      if (Old != New)
        ReadsAlone[AccessOf(N)][New > Old] = true;
    }
  auto HasMoved = [&](NodeId N) {
    return G[N].Does == Effect::Reads &&
           ReadsAlone[AccessOf(N)] == std::array{true, true};
  };

  // Whether a pass may know the result of a run of a node that it has dropped:
  // from a store, from the same load at another time, or from the inputs.
  auto MayBeKnown = [&](NodeId N) {
    if (G[N].Does == Effect::Reads)
      return T[N].Runs[BeforeSide] > T[N].Runs[AfterSide] &&
             (Versions[AccessOf(N)] > 1 || T[N].FollowsStore);
    return G[N].Kind == Op::Apply && G[N].NumArgs &&
           Excess[KindOf(N)].first > 0 && all_of(G.args(N), [&](Value V) {
             return G.asNumber(V).has_value();
           });
  };

  bool Renumbers =
      renumbersLocals(Logic.Before.program(), Logic.After.program());
  BitVector LostCompares = findLostCompares(T);
  for (NodeId N : seq(G.size())) {
    Chosen[N] = T[N].IsChoice;
    Stepped[N] = G[N].StepsBase;
    Renumbered[N] = Renumbers && G[N].Kind == Op::Local;
    if (auto [Old, New] = T[N].Runs; !Old != !New) {
      auto [InAll, OneSided] = Excess[KindOf(N)];
      if (G[N].Kind == Op::Apply || G[N].Kind == Op::Load)
        Unmatched[N] = (InAll && OneSided) || HasMoved(N);
      else if (G[N].Kind == Op::Local ||
               (G[N].Kind == Op::Symbol && G[N].IsOpaque))
        Unmatched[N] =
            !mentions((Old ? Logic.After : Logic.Before).terms(), G[N]);
      // LLVM repeats what reads undefined bits, as it would IR's `undef`.
      Excused[N] = replacesCompare(G, N, LostCompares) ||
                   (New && InAll < 0 && OfBefore.contains(KindOf(N)) &&
                    readsUndefined(G, N));
      Unmatched[N] = Unmatched[N] || Excused[N];
    }
    if (MayBeKnown(N)) {
      Unmatched[N] = true;
      Chosen[N] = T[N].FollowsUndefinedStore;
    }
    for (Value Arg : G.args(N))
      for (Piece P : G.pieces(Arg)) {
        Unmatched[N] = Unmatched[N] || Unmatched[P.Node];
        Chosen[N] = Chosen[N] || Chosen[P.Node];
        Stepped[N] = Stepped[N] || Stepped[P.Node];
        Renumbered[N] = Renumbered[N] || Renumbered[P.Node];
      }
    // The undefined input may be the one that has changed places.
    if (G[N].MayPermute && Chosen[N])
      Unmatched[N] = Excused[N] = true;
  }
}

bool Blame::isFault(Piece Before, Piece After) {
  // The branch may have told what the value is.
  if (T.terms().isConstant(Before) && Tested[After.Node])
    return false;
  if (Renumbered[Before.Node] && Renumbered[After.Node])
    return false;
  if (Stepped[After.Node] != Stepped[Before.Node] &&
      T.terms()[After.Node].Kind != Op::Undefined)
    return false;
  // An instruction without inputs makes some constant, and perhaps this one.
  if (const Node &Made = T.terms()[Before.Node];
      Made.Kind == Op::Apply && Made.Does == Effect::None && !Made.NumArgs &&
      T.terms().isConstant(After))
    return false;
  if (!Unmatched[Before.Node] && !Unmatched[After.Node])
    return true;
  // Whatever Before computes, undefined bits can be something else.
  if (T.terms()[After.Node].Kind == Op::Undefined)
    return !Chosen[Before.Node];
  return Before.Offset == After.Offset &&
         feedsDifferently(Before.Node, After.Node);
}

/// Whether two nodes are one operation whose arguments differ only by faults.
bool Blame::feedsDifferently(NodeId Before, NodeId After) {
  const Graph &G = T.terms();
  const Node &B = G[Before], &A = G[After];
  if (B.Kind != A.Kind || B.Payload != A.Payload || B.NumArgs != A.NumArgs ||
      !B.NumArgs || Excused[Before] || Excused[After] ||
      T[Before].Version != T[After].Version)
    return false;
  if (auto It = Known.find({Before, After}); It != Known.end())
    return It->second;
  bool Result = any_of(ArrayRef{false, true}, [&](bool Commuted) {
    return all_of(seq<unsigned>(B.NumArgs), [&](unsigned I) {
      Value Old = G.arg(Before, I),
            New = G.arg(After, Commuted ? B.swapped(I) : I);
      return Old.Width == New.Width &&
             forEachAligned(G.pieces(Old), G.pieces(New),
                            [&](Piece X, Piece Y, unsigned) {
                              return X == Y || isFault(X, Y);
                            });
    });
  });
  return Known[{Before, After}] = Result;
}

} // namespace regproof::prover
