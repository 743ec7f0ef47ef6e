#include "prover/recast/Lifetimes.h"
#include "prover/model/Dominators.h"

using namespace llvm;

namespace regproof::prover {

namespace {
struct Lives {
  BitVector Started, Named;

  BitVector alive() const { return BitVector(Started) &= Named; }
  bool operator==(const Lives &) const = default;
};
} // namespace

/// The object that marker \p Id speaks of, or NoId.
static unsigned objectOf(const Graph &G, NodeId Id) {
  if (!G[Id].marksLifetime())
    return NoId;
  const Node &Object = G[G.pieces(G.arg(Id, 0)).front().Node];
  return Object.Kind == Op::Local ? Object.Payload : NoId;
}

/// Calls \p Visit with each object that \p S starts or names, once \p Now says
/// so.
static void walk(const Program &P, SegmentId S, Lives &Now,
                 function_ref<void(unsigned)> Visit) {
  const Graph &G = P.Terms;
  for (NodeId Id : P.nodes(S)) {
    unsigned Object = objectOf(G, Id);
    if (Object != NoId) {
      Now.Started[Object] = G[Id].Marks == Marker::LifeStart;
    } else if (G[Id].Kind == Op::Local &&
               !(Id + 1 != G.size() && objectOf(G, Id + 1) != NoId &&
                 G[Id + 1].Origin == G[Id].Origin)) {
      Now.Named.set(Object = G[Id].Payload);
    }
    if (Object != NoId && G[Id].Marks != Marker::LifeEnd)
      Visit(Object);
  }
}

/// By segment, as it starts.
static std::vector<Lives> findLives(const Program &P) {
  BitVector None(P.Frame.size());
  std::vector<Lives> Entries(P.Segments.size(), {None, None});
  if (P.Stack->HasFunclets)
    Entries[0].Named.set();
  Dominators Order(P.Segments);
  for (bool Grows = true; std::exchange(Grows, false);)
    for (SegmentId S : Order.reversePostOrder()) {
      Lives Now = Entries[S];
      walk(P, S, Now, [](unsigned) {});
      for (SegmentId Succ : P.Segments[S].Succs) {
        Lives Old = Entries[Succ];
        Entries[Succ].Started |= Now.Started;
        Entries[Succ].Named |= Now.Named;
        Grows |= Entries[Succ] != Old;
      }
    }
  return Entries;
}

Lifetimes::Lifetimes(const Program &P) : Always(P.Frame.size(), true) {
  Together.assign(P.Frame.size(), BitVector(P.Frame.size()));
  if (P.Stack->ReturnsTwice)
    return;
  // Of two that are alive on one path, one came alive while the other was.
  for (auto [S, Now] : enumerate(findLives(P)))
    walk(P, S, Now, [&](unsigned Object) {
      if (Now.Started[Object])
        Always.reset(Object);
      if (Now.Started[Object] && Now.Named[Object])
        Together[Object] |= Now.alive();
    });
}

} // namespace regproof::prover
