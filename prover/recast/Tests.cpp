#include "prover/recast/Tests.h"

using namespace llvm;

namespace regproof::prover {

/// The comparison whose zero flag \p Atom is, or NoId.
static NodeId comparisonOf(const Graph &G, Value Atom) {
  Piece Bit = G.pieces(Atom).front();
  if (const Node &Test = G[Bit.Node]; Test.Kind == Op::Holds) {
    Value Flags = G.arg(Bit.Node, 0);
    if (Flags.Count != 1 || any_of(seq(1U << Flags.Width), [&](unsigned Set) {
          return (Test.Payload >> Set & 1) != (Set >> ZeroFlag & 1);
        }))
      return NoId;
    Bit = G.pieces(Flags).front().slice(ZeroFlag, 1);
  }
  Op Kind = G[Bit.Node].Kind;
  return Bit.Offset == ZeroFlag &&
                 (Kind == Op::AddFlags || Kind == Op::SubFlags)
             ? Bit.Node
             : NoId;
}

/// The low \p Width bits of \p V, from before they were frozen. A physical
/// register does not change when it is read.
static SmallVector<Piece, 2> unfrozen(const Graph &G, Value V, unsigned Width) {
  SmallVector<Piece, 2> Low, Bits;
  G.slice(V, 0, Width, Low);
  for (Piece P : Low)
    if (G[P.Node].Kind == Op::Freeze && !P.OnlyZeros)
      G.slice(G.arg(P.Node, 0), P.Offset, P.Width, Bits);
    else
      Bits.push_back(P);
  return Bits;
}

SmallVector<std::pair<CellId, APInt>, 2> findTestedValues(const Program &P,
                                                          SegmentId S) {
  const Graph &G = P.Terms;
  if (P.Segments[S].Preds.size() != 1)
    return {};
  SegmentId Pred = P.Segments[S].Preds.front();
  const Segment &From = P.Segments[Pred];
  if (From.Decision.size() != 2 || From.Succs[From.Decision[1]] != S)
    return {};
  NodeId Comparison = comparisonOf(G, G.arg(P.events(Pred).back().Id, 0));
  if (Comparison == NoId)
    return {};

  bool Adds = G[Comparison].Kind == Op::AddFlags;
  unsigned Width = G.arg(Comparison, 0).Width;
  SmallVector<std::pair<SmallVector<Piece, 2>, APInt>, 2> Facts;
  if (std::optional<int64_t> Number = G.asNumber(G.arg(Comparison, 1))) {
    APInt Bits = APInt(64, *Number).trunc(Width);
    Facts.emplace_back(unfrozen(G, G.arg(Comparison, 0), Width),
                       Adds ? -Bits : Bits);
  }
  // The instruction's own result is 0.
  for (NodeId Id : seq(From.FirstNode, Comparison))
    if (G[Id].Kind == (Adds ? Op::Add : Op::Sub) && !G[Id].IsDisjoint &&
        std::ranges::equal(
            G.args(Id), G.args(Comparison),
            [&](Value X, Value Y) { return G.pieces(X) == G.pieces(Y); }))
      Facts.push_back({{{Id, 0, uint16_t(Width)}}, APInt::getZero(Width)});

  SmallVector<std::pair<CellId, APInt>, 2> Known;
  for (const auto &[Bits, Number] : Facts) {
    const Node &First = G[Bits.front().Node];
    if (First.Kind == Op::Incoming &&
        Bits.front() == Piece{Bits.front().Node, 0, uint16_t(Width)} &&
        none_of(P.definitions(Pred),
                [&](const Definition &D) { return D.Cell == First.Payload; }))
      Known.emplace_back(First.Payload, Number);
    for (const Definition &D : P.definitions(Pred))
      if (D.Holds.Width >= Width && unfrozen(G, D.Holds, Width) == Bits)
        Known.emplace_back(D.Cell, Number);
  }
  erase_if(Known,
           [&](const auto &Fact) { return Fact.first >= P.NumPhysicalCells; });
  return Known;
}

ArrayRef<SegmentId> takenSuccessors(const Program &P, SegmentId S) {
  const Graph &G = P.Terms;
  const Segment &Own = P.Segments[S];
  if (Own.Decision.size() != 2)
    return Own.Succs;
  // The branch is on a test of the flags, or on one of them.
  Value Atom = G.arg(P.events(S).back().Id, 0);
  NodeId Test = G.pieces(Atom).front().Node;
  bool IsTest = G[Test].Kind == Op::Holds;
  ArrayRef Flags = G.pieces(IsTest ? G.arg(Test, 0) : Atom);
  NodeId Comparison = Flags.front().Node;
  if (G[Comparison].Kind != Op::SubFlags || Flags.size() != 1 ||
      Flags.front() != Piece{Comparison,
                             IsTest ? uint16_t(0) : uint16_t(ZeroFlag),
                             IsTest ? uint16_t(Parity) : uint16_t(1)})
    return Own.Succs;
  std::optional<int64_t> Left = G.asNumber(G.arg(Comparison, 0)),
                         Right = G.asNumber(G.arg(Comparison, 1));
  if (!Left || !Right)
    return Own.Succs;
  unsigned Width = G.arg(Comparison, 0).Width;
  APInt A = APInt(64, *Left).trunc(Width), B = APInt(64, *Right).trunc(Width);
  bool Overflows = false;
  APInt Difference = A.ssub_ov(B, Overflows);
  unsigned Set = Difference.isNegative() << Negative |
                 Difference.isZero() << ZeroFlag |
                 (A.ult(B) == bool(G[Comparison].Payload)) << Carry |
                 Overflows << Overflow;
  return Own.Succs
      [Own.Decision[(IsTest ? G[Test].Payload >> Set : Set >> ZeroFlag) & 1]];
}

} // namespace regproof::prover
