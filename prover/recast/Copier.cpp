#include "prover/recast/Copier.h"

using namespace llvm;

namespace regproof::prover {

Copier::Copier(const Program &From, unsigned NumSegments)
    : From(From), Result(std::make_unique<ProgramCopy>()),
      Copies(From.Terms.size()), Out(Result->Code, {}) {
  Program &To = Result->Code;
  for (const Cell &C : From.Cells)
    To.Cells[Out.addCell(C.Width)].IsSpillSlot = C.IsSpillSlot;
  To.NumPhysicalCells = From.NumPhysicalCells;
  To.Frame = From.Frame;
  To.Stack = From.Stack;
  To.Memory = From.Memory;
  To.OfUnframedSlots = From.OfUnframedSlots;
  To.IsRecast = true;
  To.SavesAllCells = From.SavesAllCells;
  To.Segments.resize(NumSegments);
  To.Terms.reserve(From.Terms.size() / 4);
}

Value Copier::translate(Value V) {
  SmallVector<Piece, 4> List;
  for (Piece Bits : From.Terms.pieces(V)) {
    unsigned Begin = List.size();
    if (Bits.Node <= Graph::UndefinedNode)
      List.push_back(Bits);
    else if (const Counterpart &Copy = Copies[Bits.Node]; Copy.Id == NoId)
      Out.terms().slice(Copy.Bits, Bits.Offset, Bits.Width, List);
    else
      List.push_back({Copy.Id, Bits.Offset, Bits.Width});
    for (Piece &New : drop_begin(List, Begin))
      New.OnlyZeros |= Bits.OnlyZeros;
  }
  Value Translated = Out.terms().value(List);
  REGPROOF_ASSERT(Translated.Width == V.Width && "bits were lost");
  Translated.Source = V.Source;
  return Translated;
}

void Copier::turnTo(NodeId Id) {
  const Node &N = From.Terms[Id];
  Out.setOrigin(N.Origin,
                isEvent(N.Does) ? From.events(N.Segment)[N.Clock].Hint : 0);
}

NodeId Copier::add(NodeId Id, Node Like, ArrayRef<Value> Args) {
  return Copies[Id].Id = Out.add(Like, Args);
}

void Copier::addWithObservations(NodeId Id, Node Like, ArrayRef<Value> Args) {
  add(Id, Like, Args);
  if (isEvent(Like.Does))
    for (Observed Seen : From.observed(Id))
      Out.observe({Seen.Cell, Seen.Offset, translate(Seen.Holds)});
}

SmallVector<Value> Copier::translateArgs(NodeId Id) {
  return to_vector(
      map_range(From.Terms.args(Id), [&](Value V) { return translate(V); }));
}

void Copier::copyAll(function_ref<bool(NodeId)> Rewrites,
                     function_ref<void(SegmentId)> Ends) {
  for (auto [S, Own] : enumerate(From.Segments)) {
    Out.begin(S);
    // An event may observe an Incoming that is numbered after it.
    for (NodeId Id : From.nodes(S))
      if (const Node &N = From.Terms[Id]; N.Kind == Op::Incoming)
        replace(Id, Out.read(N.Payload, 0, N.Width));
    for (NodeId Id : From.nodes(S)) {
      turnTo(Id);
      if (From.Terms[Id].Kind != Op::Incoming && !Rewrites(Id))
        addWithObservations(Id, From.Terms[Id], translateArgs(Id));
    }
    for (const Definition &D : From.definitions(S))
      Out.write(D.Cell, 0, translate(D.Holds));
    if (Ends)
      Ends(S);
    Out.segment().Blocks = Own.Blocks;
    Out.segment().Decision = Own.Decision;
    Out.end(Own.Succs);
  }
}

Value Copier::address(StackAddress At) {
  const FrameRules &Stack = *From.Stack;
  Piece Base = From.initial(Stack.StackPointer);
  if (At.IsRealigned)
    Base = {Out.add({.Kind = Op::Symbol,
                     .IsOpaque = true,
                     .Payload = internLabel("realigned frame")}),
            0, Base.Width};
  Value Pointer = Out.terms().value(Base);
  int64_t Offset = (At + Stack.ReturnAddressSize).Offset;
  return Offset
             ? Out.compute(Op::Add, Base.Width,
                           {Pointer, Out.terms().constant(Offset, Base.Width)})
             : Pointer;
}

std::unique_ptr<ProgramCopy> Copier::finish() && {
  Result->Connected.emplace(Result->Code);
  return std::move(Result);
}

} // namespace regproof::prover
