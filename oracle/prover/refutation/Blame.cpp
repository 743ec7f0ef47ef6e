#include "oracle/prover/refutation/Blame.h"

using namespace llvm;

namespace regproof::oracle::prover {

static bool mentions(const Graph &G, uint64_t Symbol) {
  return any_of(seq(G.size()), [&](NodeId N) {
    return G[N].Kind == Op::Symbol && G[N].Payload == Symbol;
  });
}

Blame::Blame(Trace &T, const Rules &Logic)
    : T(T), Unmatched(T.terms().size()), Chosen(T.terms().size()) {
  const Graph &G = T.terms();
  auto KindOf = [&](NodeId N) {
    return std::tuple(uint8_t(G[N].Kind), G[N].Payload, T[N].Version);
  };
  // For each kind of instruction, how many more Before has than After: in all,
  // and of those that only one side computes.
  DenseMap<std::tuple<uint8_t, uint64_t, unsigned>, std::pair<int, int>> Excess;
  for (NodeId N : seq(G.size())) {
    auto [Old, New] = T[N].Runs;
    Excess[KindOf(N)].first += int(Old) - int(New);
    Excess[KindOf(N)].second += int(!New) - int(!Old);
  }

  for (NodeId N : seq(G.size())) {
    Chosen[N] = T[N].IsChoice;
    if (auto [Old, New] = T[N].Runs; !Old != !New) {
      auto [InAll, OneSided] = Excess[KindOf(N)];
      if (G[N].Kind == Op::Apply || G[N].Kind == Op::Load)
        Unmatched[N] = InAll && OneSided;
      else if (G[N].Kind == Op::Symbol && G[N].IsOpaque)
        Unmatched[N] =
            !mentions((Old ? Logic.After : Logic.Before).terms(), G[N].Payload);
    }
    for (Value Arg : G.args(N))
      for (Piece P : G.pieces(Arg)) {
        Unmatched[N] = Unmatched[N] || Unmatched[P.Node];
        Chosen[N] = Chosen[N] || Chosen[P.Node];
      }
  }
}

bool Blame::isFault(Piece Before, Piece After) {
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
      !B.NumArgs || T[Before].Version != T[After].Version)
    return false;
  if (auto It = Known.find({Before, After}); It != Known.end())
    return It->second;
  bool Result = any_of(ArrayRef{false, true}, [&](bool Commuted) {
    return all_of(seq<unsigned>(B.NumArgs), [&](unsigned I) {
      return forEachAligned(
          G.pieces(G.arg(Before, I)),
          G.pieces(G.arg(After, Commuted ? B.swapped(I) : I)),
          [&](Piece X, Piece Y, unsigned) { return X == Y || isFault(X, Y); });
    });
  });
  return Known[{Before, After}] = Result;
}

} // namespace regproof::oracle::prover
