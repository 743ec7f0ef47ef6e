#include "prover/recast/Pointers.h"

using namespace llvm;

namespace regproof::prover {

FramePointers::FramePointers(const Flow &Code, const FrameLayout *Layout)
    : P(Code.program()), Stack(*P.Stack), Layout(Layout),
      Width(P.Cells[Stack.StackPointer].Width), Entries(P.Segments.size()),
      Places(P.Terms.size()) {
  Entries[0].emplace();
  if (!Layout)
    (*Entries[0])[Stack.StackPointer] = {-int64_t(Stack.ReturnAddressSize)};
  for (bool Shrinks = true; std::exchange(Shrinks, false);)
    for (SegmentId S : Code.dominators().reversePostOrder()) {
      CellPlaces Cells = *Entries[S];
      visit(S, Cells);
      for (SegmentId Succ : P.Segments[S].Succs) {
        CellPlaces Common;
        for (auto [C, At] : Entries[Succ].value_or(Cells))
          if (auto It = Cells.find(C); It != Cells.end() && It->second == At)
            Common[C] = At;
        Shrinks |= Entries[Succ] && Entries[Succ]->size() != Common.size();
        Entries[Succ] = Common;
      }
    }
}

std::optional<StackAddress> FramePointers::onEntry(SegmentId S,
                                                   CellId Cell) const {
  auto It = Entries[S]->find(Cell);
  return It == Entries[S]->end() ? std::nullopt : std::optional(It->second);
}

std::optional<StackAddress> FramePointers::of(Value V) const {
  ArrayRef Bits = P.Terms.pieces(V);
  // Its low bits may have been cleared.
  unsigned Cleared =
      Bits.size() == 2 && Bits[0].Node == Graph::ZeroNode ? Bits[0].Width : 0;
  if (V.Width != Width || Bits.size() != 1U + !!Cleared ||
      Bits.back().OnlyZeros)
    return std::nullopt;
  Piece Top = Bits.back();
  bool IsCall = P.Terms[Top.Node].Does == Effect::Calls;
  std::optional<StackAddress> At = Places[Top.Node];
  if (!At || Top.Offset != Cleared + (IsCall ? Stack.StackPointerResult : 0))
    return std::nullopt;
  if (!Cleared)
    return At;
  if (At->IsRealigned ||
      Rounded != Realignment{At->Offset, uint64_t(1) << Cleared})
    return std::nullopt;
  return StackAddress{At->Offset, /*IsRealigned=*/true};
}

bool FramePointers::hasBitsOfOne(Value V) const {
  return any_of(P.Terms.pieces(V), [&](Piece Bits) {
    return Places[Bits.Node] &&
           (P.Terms[Bits.Node].Does != Effect::Calls ||
            fieldOf(Bits.Offset) == fieldOf(Stack.StackPointerResult));
  });
}

void FramePointers::noteRounding(Value V) {
  ArrayRef Bits = P.Terms.pieces(V);
  if (!Rounded.Alignment && V.Width == Width && Bits.size() == 2 &&
      Bits[0].Node == Graph::ZeroNode && Bits[1].Offset == Bits[0].Width &&
      Places[Bits[1].Node])
    Rounded = {Places[Bits[1].Node]->Offset, uint64_t(1) << Bits[0].Width};
}

/// \p V if it is a number, or the sum of two, as a large one is built.
static std::optional<int64_t> offsetOf(const Graph &G, Value V) {
  Piece Whole = G.pieces(V).front();
  if (Whole != Piece{Whole.Node, 0, V.Width} || G[Whole.Node].Kind != Op::Add ||
      G[Whole.Node].NumArgs != 2 || G[Whole.Node].IsDisjoint)
    return G.asNumber(V);
  std::optional<int64_t> Upper = G.asNumber(G.arg(Whole.Node, 0)),
                         Lower = G.asNumber(G.arg(Whole.Node, 1));
  return Upper && Lower ? std::optional(SignExtend64(
                              uint64_t(*Upper) + uint64_t(*Lower), V.Width))
                        : std::nullopt;
}

std::optional<StackAddress> FramePointers::compute(NodeId Id,
                                                   const CellPlaces &Cells) {
  const Graph &G = P.Terms;
  const Node &N = G[Id];
  if (N.Kind == Op::Incoming) {
    auto It = Cells.find(N.Payload);
    return It == Cells.end() ? std::nullopt : std::optional(It->second);
  }
  if (Layout && N.Kind == Op::Local)
    return Layout->Locals[N.Payload];
  if (Layout && N.Kind == Op::Symbol)
    for (auto [Area, At] : zip(Stack.Areas, Layout->Areas))
      if (Area.Label == N.Payload)
        return At;
  if (!Layout && N.Does == Effect::Calls) {
    for (const Observed &Seen : P.observed(Id))
      if (Seen.Cell == Stack.StackPointer)
        return of(Seen.Holds);
    return std::nullopt;
  }
  if (N.Kind == Op::Freeze)
    return of(G.arg(Id, 0));
  if (N.NumArgs != 2 || !is_contained({Op::Add, Op::Sub, Op::And}, N.Kind) ||
      N.IsDisjoint)
    return std::nullopt;
  bool IsFirst = N.Kind != Op::Add || of(G.arg(Id, 0));
  std::optional<StackAddress> Base = of(G.arg(Id, !IsFirst));
  std::optional<int64_t> Number =
      Base ? offsetOf(G, G.arg(Id, IsFirst)) : std::nullopt;
  if (!Number || !isInt<32>(*Number))
    return std::nullopt;
  if (N.Kind != Op::And) {
    StackAddress At = *Base + (N.Kind == Op::Add ? *Number : -*Number);
    return std::abs(At.Offset) <= MaxFrame ? std::optional(At) : std::nullopt;
  }

  Realignment Own{Base->Offset, uint64_t(-*Number)};
  if (Layout || Base->IsRealigned || !isPowerOf2_64(Own.Alignment) ||
      !N.IsFrameCode || (Rounded.Alignment && Rounded != Own))
    return std::nullopt;
  Rounded = Own;
  return StackAddress{Own.Offset, /*IsRealigned=*/true};
}

void FramePointers::visit(SegmentId S, CellPlaces &Cells) {
  // An event may observe an Incoming that is numbered after it.
  for (bool IsIncoming : {true, false})
    for (NodeId Id : P.nodes(S))
      if (const Node &N = P.Terms[Id]; (N.Kind == Op::Incoming) == IsIncoming) {
        if (!Layout && N.Marks == Marker::StackWrite)
          noteRounding(P.Terms.arg(Id, 0));
        Places[Id] = compute(Id, Cells);
      }
  // Once it is laid out, a spill slot is memory, and nothing is followed there.
  for (const Definition &D : P.definitions(S))
    if (std::optional<StackAddress> At = of(D.Holds);
        At && !P.Cells[D.Cell].IsSpillSlot)
      Cells[D.Cell] = *At;
    else
      Cells.erase(D.Cell);
}

} // namespace regproof::prover
