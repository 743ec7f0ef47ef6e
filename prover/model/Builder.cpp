#include "prover/model/Builder.h"

using namespace llvm;

namespace regproof::prover {

Builder::Builder(Program &P, ArrayRef<uint16_t> PhysicalWidths)
    : P(P), State(PhysicalWidths.size()) {
  P.NumPhysicalCells = PhysicalWidths.size();
  P.Cells.resize(PhysicalWidths.size());
  for (auto [C, Width] : zip(P.Cells, PhysicalWidths))
    C.Width = Width;
}

CellId Builder::addCell(unsigned Width) {
  P.Cells.push_back({uint16_t(Width)});
  State.emplace_back();
  return P.Cells.size() - 1;
}

SegmentId Builder::addSegment() {
  P.Segments.emplace_back();
  return P.Segments.size() - 1;
}

void Builder::begin(SegmentId S) {
  Current = S;
  segment().FirstEvent = P.Events.size();
  segment().FirstNode = terms().size();
}

void Builder::end(ArrayRef<SegmentId> Succs) {
  for (CellId C : Written) {
    P.Definitions.push_back(
        {Current, State[C].Holds, P.Cells[C].LastDefinition});
    P.Cells[C].LastDefinition = P.Definitions.size() - 1;
  }
  Written.clear();
  segment().EndNode = terms().size();
  segment().Succs.assign(Succs.begin(), Succs.end());
  for (SegmentId Succ : Succs)
    P.Segments[Succ].Preds.push_back(Current);
}

void Builder::setOrigin(InstrId I, uintptr_t Identity, bool NeverWraps) {
  NoSignedWrap = NeverWraps;
  Origin = I;
  Hint = Identity;
  UndefinedReads = NoId;
}

Value Builder::whole(CellId C) {
  CellState &S = State[C];
  if (S.KnownIn != Current) {
    uint16_t Width = P.Cells[C].Width;
    S.Holds = terms().value(
        {add({.Kind = Op::Incoming, .Width = Width, .Payload = C}), 0, Width});
    S.KnownIn = Current;
  }
  return S.Holds;
}

Value Builder::read(CellId C, unsigned Offset, unsigned Width) {
  return terms().slice(whole(C), Offset, Width);
}

void Builder::write(CellId C, unsigned Offset, Value V) {
  if (unsigned Width = width(C); V.Width != Width) {
    Value Old = whole(C);
    SmallVector<Piece, 6> List;
    terms().slice(Old, 0, Offset, List);
    append_range(List, terms().pieces(V));
    terms().slice(Old, Offset + V.Width, Width - Offset - V.Width, List);
    V = terms().value(List);
  }
  V.Source = Reg();
  if (State[C].WrittenIn != Current)
    Written.push_back(C);
  State[C] = {V, Current, Current};
}

NodeId Builder::add(Node N, ArrayRef<Value> Args) {
  N.Segment = Current;
  N.Clock = segment().NumEvents;
  N.Origin = Origin;
  NodeId Id = terms().add(N, Args);
  if (isEvent(N.Does)) {
    P.Events.push_back({Id, uint32_t(P.Observations.size()), 0, Hint});
    ++segment().NumEvents;
  }
  return Id;
}

void Builder::observe(CellId C, unsigned Offset, unsigned Width) {
  P.Observations.push_back({C, uint16_t(Offset), read(C, Offset, Width)});
  ++P.Events.back().NumObserved;
}

Value Builder::undefined(unsigned Width) {
  return terms().value({add({.Kind = Op::Undefined}), 0, uint16_t(Width)});
}

Value Builder::undefined(unsigned Field, unsigned Offset, unsigned Width) {
  if (UndefinedReads == NoId)
    UndefinedReads = add({.Kind = Op::Undefined});
  return terms().value(
      {UndefinedReads, fieldOffset(Field) + Offset, uint16_t(Width)});
}

static bool commutes(Op Kind) {
  return is_contained(
      {Op::Add, Op::Mul, Op::And, Op::Or, Op::Xor, Op::AddFlags}, Kind);
}

Value Builder::compute(Op Kind, unsigned Width, ArrayRef<Value> Args,
                       uint64_t Payload) {
  Node N{.Kind = Kind,
         .SwapB = commutes(Kind),
         .NoSignedWrap = NoSignedWrap && (Kind == Op::Add || Kind == Op::Sub) &&
                         Args.size() == 2,
         .Width = uint16_t(Width),
         .Payload = Payload};
  return terms().value({add(N, Args), 0, N.Width});
}

} // namespace regproof::prover
