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
  REGPROOF_ASSERT(Written.empty() && "the last segment has not ended");
  Current = S;
  UndefinedFields = 0;
  segment().FirstEvent = P.Events.size();
  segment().FirstNode = terms().size();
}

void Builder::end(ArrayRef<SegmentId> Succs) {
  segment().FirstDefinition = P.Definitions.size();
  segment().NumDefinitions = Written.size();
  for (CellId C : Written) {
    P.Definitions.push_back(
        {Current, C, State[C].Holds, P.Cells[C].LastDefinition});
    P.Cells[C].LastDefinition = P.Definitions.size() - 1;
  }
  Written.clear();
  segment().EndNode = terms().size();
  segment().Succs.assign(Succs.begin(), Succs.end());
  for (SegmentId Succ : Succs)
    P.Segments[Succ].Preds.push_back(Current);
}

void Builder::setOrigin(InstrId I, uintptr_t Identity) {
  Origin = I;
  Hint = Identity;
  Promises = 0;
  Freezes = false;
  FrameFlags = {};
  Frozen.clear();
  FrozenUndefined.clear();
}

Value Builder::whole(CellId C) {
  CellState &S = State[C];
  if (S.KnownIn != Current) {
    uint16_t Width = P.Cells[C].Width;
    S.Holds = terms().value(
        {append({.Kind = Op::Incoming, .Width = Width, .Payload = C}), 0,
         Width});
    S.KnownIn = Current;
  }
  return S.Holds;
}

bool Builder::mayBeUndefined(Value V) {
  return any_of(terms().pieces(V), [&](Piece Bits) {
    Op Kind = terms()[Bits.Node].Kind;
    return Bits.OnlyZeros || Kind == Op::Incoming || Kind == Op::Undefined;
  });
}

Value Builder::freeze(Value V) {
  Value Result = terms().value(
      {append({.Kind = Op::Freeze, .Width = V.Width}, V), 0, V.Width});
  Result.Source = V.Source;
  return Result;
}

Value Builder::freezeOnce(SmallVectorImpl<std::pair<CellId, Value>> &Known,
                          CellId C, Value Whole) {
  for (auto [Cell, Result] : Known)
    if (Cell == C)
      return Result;
  return Known.emplace_back(C, freeze(Whole)).second;
}

Value Builder::read(CellId C, unsigned Offset, unsigned Width) {
  Value Bits = terms().slice(whole(C), Offset, Width);
  if (!Freezes || !mayBeUndefined(Bits))
    return Bits;
  return terms().slice(freezeOnce(Frozen, C, whole(C)), Offset, Width);
}

Value Builder::readUndefined(CellId C, unsigned Offset, unsigned Width) {
  if (!Freezes)
    return undefined(Width);
  return terms().slice(freezeOnce(FrozenUndefined, C, undefined(width(C))),
                       Offset, Width);
}

void Builder::write(CellId C, unsigned Offset, Value V) {
  REGPROOF_ASSERT(Offset + V.Width <= width(C) &&
                  "the bits lie outside the cell");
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
  if (N.Kind == Op::Apply || isExact(N.Kind))
    N.Promises |= Promises;
  if (N.Kind == Op::Freeze)
    return append(N, Args);
  SmallVector<Value, 8> Definite(Args);
  for (Value &Arg : Definite)
    if (mayBeUndefined(Arg))
      Arg = freeze(Arg);
  return append(N, Definite);
}

NodeId Builder::append(Node N, ArrayRef<Value> Args) {
  N.Segment = Current;
  N.Clock = segment().NumEvents;
  N.Origin = Origin;
  N.IsFrameCode |= FrameFlags.first;
  N.MovesStack |= FrameFlags.second;
  NodeId Id = terms().add(N, Args);
  if (isEvent(N.Does)) {
    P.Events.push_back({Id, uint32_t(P.Observations.size()), 0, Hint});
    ++segment().NumEvents;
  }
  return Id;
}

void Builder::observe(CellId C, unsigned Offset, unsigned Width) {
  observe({C, uint16_t(Offset), terms().slice(whole(C), Offset, Width)});
}

void Builder::observe(Observed Bits) {
  REGPROOF_ASSERT((!P.Events.back().NumObserved ||
                   P.Observations.back().Cell <= Bits.Cell) &&
                  "observations are out of order");
  P.Observations.push_back(Bits);
  ++P.Events.back().NumObserved;
}

Value Builder::undefined(unsigned Width) {
  // A call leaves many cells undefined, and one node serves them all.
  if (!UndefinedFields || UndefinedFields == UINT16_MAX) {
    Undefined = append({.Kind = Op::Undefined});
    UndefinedFields = 0;
  }
  return terms().value(
      {Undefined, fieldOffset(UndefinedFields++), uint16_t(Width)});
}

static bool commutes(Op Kind) {
  return is_contained(
      {Op::Add, Op::Mul, Op::And, Op::Or, Op::Xor, Op::AddFlags}, Kind);
}

Value Builder::compute(Op Kind, unsigned Width, ArrayRef<Value> Args,
                       uint64_t Payload) {
  Node N{.Kind = Kind,
         .SwapB = commutes(Kind),
         .Width = uint16_t(Width),
         .Payload = Payload};
  return terms().value({add(N, Args), 0, N.Width});
}

Value Builder::select(Condition C, Value IfTrue, Value IfFalse,
                      bool SparesCommon) {
  Graph &G = terms();
  if (C.Negated)
    std::swap(IfTrue, IfFalse);
  // The runs of bits that differ, each within a word.
  SmallVector<std::pair<unsigned, unsigned>, 4> Runs;
  forEachAligned(
      G.pieces(IfTrue), G.pieces(IfFalse), [&](Piece X, Piece Y, unsigned At) {
        for (unsigned End = At + X.Width;
             (X != Y || !SparesCommon) && At != End; At = Runs.back().second) {
          if (Runs.empty() || Runs.back().second != At || At % 64 == 0)
            Runs.emplace_back(At, At);
          Runs.back().second = std::min<unsigned>(End, alignTo(At + 1, 64));
        }
        return true;
      });
  SmallVector<Value, 4> Parts;
  unsigned Done = 0;
  for (auto [Begin, End] : Runs) {
    Parts.push_back(G.slice(IfTrue, Done, Begin - Done));
    Parts.push_back(compute(Op::Select, End - Begin,
                            {C.Bit, G.slice(IfTrue, Begin, End - Begin),
                             G.slice(IfFalse, Begin, End - Begin)}));
    Done = End;
  }
  Parts.push_back(G.slice(IfTrue, Done, IfTrue.Width - Done));
  return G.concat(Parts);
}

Value Builder::word(Value V) {
  Value Low = terms().slice(V, 0, 32);
  return terms().concat(
      {Low, terms().slice(compute(Op::SignExtend, 64, Low), 32, 32)});
}

/// Whether two conditions are one test of the same flags.
static bool isSameTest(const Graph &G, Value X, Value Y) {
  auto FlagsOf = [&](NodeId Test) {
    ArrayRef Flags = G.pieces(G.arg(Test, 0));
    return Flags.size() == 1 && G[Flags[0].Node].Kind == Op::Freeze
               ? G.pieces(G.arg(Flags[0].Node, 0))
               : Flags;
  };
  NodeId A = G.pieces(X)[0].Node, B = G.pieces(Y)[0].Node;
  return G[A].Kind == Op::Holds && G[B].Kind == Op::Holds &&
         G[A].Payload == G[B].Payload && FlagsOf(A) == FlagsOf(B);
}

Value Builder::assuming(Condition C, Value V) {
  Graph &G = terms();
  SmallVector<Piece, 4> List;
  for (Piece P : G.pieces(V))
    if (G[P.Node].Kind == Op::Select && !P.OnlyZeros &&
        isSameTest(G, G.arg(P.Node, 0), C.Bit))
      G.slice(G.arg(P.Node, C.Negated ? 2 : 1), P.Offset, P.Width, List);
    else
      List.push_back(P);
  Value Result = G.value(List);
  Result.Source = V.Source;
  return Result;
}

} // namespace regproof::prover
