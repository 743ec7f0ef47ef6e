#include "prover/model/Flow.h"

using namespace llvm;

namespace regproof::prover {

Flow::Flow(Program &P)
    : P(P), Dom(P.Segments), SitesByCell(P.Cells.size()),
      Resolved(P.Terms.size()), SiteOfSegment(P.Segments.size(), NoId) {}

Flow::SiteRange Flow::sitesOf(CellId C) {
  if (SitesByCell[C].First != NoId)
    return SitesByCell[C];

  unsigned First = Sites.size();
  auto SiteAt = [&](SegmentId S) -> Site & {
    unsigned &Index = SiteOfSegment[S];
    if (Index == NoId || Index < First) {
      Index = Sites.size();
      Sites.push_back({S});
    }
    return Sites[Index];
  };
  for (unsigned D = P.Cells[C].LastDefinition; D != NoId;
       D = P.Definitions[D].Previous)
    SiteAt(P.Definitions[D].Segment).Definition = D;
  for (unsigned I = First; I != Sites.size(); ++I)
    for (SegmentId Join : Dom.frontier(Sites[I].Segment))
      SiteAt(Join).HasPhi = true;

  std::sort(Sites.begin() + First, Sites.end(),
            [&](const Site &A, const Site &B) {
              return Dom.rank(A.Segment) < Dom.rank(B.Segment);
            });
  for (unsigned I = First + 1; I < Sites.size(); ++I) {
    unsigned Parent = I - 1;
    while (Parent != NoId &&
           !Dom.dominates(Sites[Parent].Segment, Sites[I].Segment))
      Parent = Sites[Parent].Parent;
    Sites[I].Parent = Parent;
  }
  return SitesByCell[C] = {First, unsigned(Sites.size() - First)};
}

/// What \p C holds at the start or the end of \p S.
Value Flow::lookUp(CellId C, SegmentId S, bool AtEnd) {
  // Most virtual registers are written once, above all their uses.
  if (unsigned Last = P.Cells[C].LastDefinition; Last != NoId) {
    const Definition &D = P.Definitions[Last];
    if (D.Previous == NoId && (AtEnd || D.Segment != S) &&
        Dom.dominates(D.Segment, S))
      return D.Holds;
  }

  SiteRange Range = sitesOf(C);
  ArrayRef Own = ArrayRef(Sites).slice(Range.First, Range.Count);
  unsigned NotLater =
      partition_point(
          Own,
          [&](const Site &At) { return Dom.rank(At.Segment) <= Dom.rank(S); }) -
      Own.begin();
  for (unsigned I = NotLater ? Range.First + NotLater - 1 : NoId; I != NoId;
       I = Sites[I].Parent) {
    Site &At = Sites[I];
    if (!Dom.dominates(At.Segment, S))
      continue;
    if (At.Definition != NoId && (AtEnd || At.Segment != S))
      return P.Definitions[At.Definition].Holds;
    if (!At.HasPhi)
      continue;
    uint16_t Width = P.Cells[C].Width;
    if (At.Phi == NoId)
      At.Phi = P.Terms.add({.Kind = Op::Phi,
                            .Width = Width,
                            .Segment = At.Segment,
                            .Payload = C});
    return P.Terms.value({At.Phi, 0, Width});
  }
  return P.Terms.value(P.initial(C));
}

/// Resolves the bits of \p V that \p Bits gives the position and fading of.
/// Chains of copies can be as long as the function, hence the explicit stack.
void Flow::resolveWithin(Value V, Piece Bits, SmallVectorImpl<Piece> &Out) {
  SmallVector<Piece, 8> Stack;
  auto Push = [&](Value From, Piece Range) {
    unsigned Begin = Stack.size();
    P.Terms.slice(From, Range.Offset, Range.Width, Stack);
    std::reverse(Stack.begin() + Begin, Stack.end());
    for (Piece &New : drop_begin(Stack, Begin))
      New.Faded |= Range.Faded;
  };
  Push(V, Bits);
  while (!Stack.empty()) {
    Piece Next = Stack.pop_back_val();
    const Node &N = P.Terms[Next.Node];
    if (N.Kind != Op::Incoming) {
      Out.push_back(Next);
      continue;
    }
    if (!Resolved[Next.Node].Width)
      Resolved[Next.Node] = lookUp(N.Payload, N.Segment, /*AtEnd=*/false);
    Push(Resolved[Next.Node], Next);
  }
}

void Flow::resolve(Piece Bits, SmallVectorImpl<Piece> &Out) {
  resolve(P.Terms.value(Bits), Bits.Width, Out);
}

void Flow::resolve(Value V, unsigned Width, SmallVectorImpl<Piece> &Out) {
  if (V.Count == 1)
    if (Piece Only = P.Terms.pieces(V).front();
        P.Terms[Only.Node].Kind != Op::Incoming)
      return Out.push_back(Only.slice(0, Width));
  resolveWithin(V, {.Width = uint16_t(Width)}, Out);
}

void Flow::resolveEdge(Piece Phi, SegmentId Pred, SmallVectorImpl<Piece> &Out) {
  resolveWithin(lookUp(P.Terms[Phi.Node].Payload, Pred, /*AtEnd=*/true), Phi,
                Out);
}

Flow::Displaced Flow::addressOf(NodeId Access) {
  Value Pointer = P.Terms.arg(Access, 0);
  Displaced At;
  resolve(Pointer, Pointer.Width, At.first);
  if (NodeId Sum = At.first.front().Node;
      At.first.front() == Piece{Sum, 0, Pointer.Width} &&
      P.Terms[Sum].Kind == Op::Add && P.Terms[Sum].NumArgs == 2) {
    ArrayRef Offset = P.Terms.pieces(P.Terms.arg(Sum, 1));
    if (Offset.size() == 1 && !Offset[0].Faded &&
        P.Terms.isConstant(Offset[0])) {
      At = {{}, P.Terms.bitsOf(Offset[0])};
      resolve(P.Terms.arg(Sum, 0), Pointer.Width, At.first);
    }
  }
  // Each mention of a symbol has a node of its own.
  for (Piece &Part : At.first)
    if (P.Terms[Part.Node].Kind == Op::Symbol)
      Part.Node = SymbolNodes.try_emplace(P.Terms[Part.Node].Payload, Part.Node)
                      .first->second;
  return At;
}

bool Flow::mustAlias(NodeId A, NodeId B) {
  Node First = P.Terms[A], Second = P.Terms[B];
  return First.Kind != Op::Apply && Second.Kind != Op::Apply &&
         First.Width == Second.Width && addressOf(A) == addressOf(B);
}

bool Flow::mayAlias(NodeId A, NodeId B) {
  Node First = P.Terms[A], Second = P.Terms[B];
  if (!P.MayAlias(First.Origin, Second.Origin))
    return false;
  if (First.Kind == Op::Apply || Second.Kind == Op::Apply)
    return true;
  Displaced From = addressOf(A), To = addressOf(B);
  uint64_t Mask = maskTrailingOnes<uint64_t>(P.Terms.arg(A, 0).Width);
  return From.first != To.first ||
         ((To.second - From.second) & Mask) < divideCeil(First.Width, 8) ||
         ((From.second - To.second) & Mask) < divideCeil(Second.Width, 8);
}

} // namespace regproof::prover
