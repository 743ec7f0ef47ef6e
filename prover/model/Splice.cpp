#include "prover/model/Splice.h"
#include "prover/model/Builder.h"

using namespace llvm;

namespace regproof::prover {

/// Appends segment \p S of \p P to the current one of \p Out. \p Copies has, by
/// node, the bits of an Incoming, and else a piece that names the copy.
static void appendSegment(const Program &P, SegmentId S, unsigned Leg,
                          bool KeepsMarkers, std::vector<Value> &Copies,
                          Builder &Out) {
  Graph &G = Out.terms();
  auto Translate = [&](Value V) {
    SmallVector<Piece, 4> List;
    for (Piece Bits : P.Terms.pieces(V)) {
      unsigned Begin = List.size();
      if (Bits.Node <= Graph::UndefinedNode)
        List.push_back(Bits);
      else if (P.Terms[Bits.Node].Kind == Op::Incoming)
        G.slice(Copies[Bits.Node], Bits.Offset, Bits.Width, List);
      else
        List.push_back(
            {G.pieces(Copies[Bits.Node])[0].Node, Bits.Offset, Bits.Width});
      for (Piece &New : drop_begin(List, Begin))
        New.OnlyZeros |= Bits.OnlyZeros;
    }
    Value Result = G.value(List);
    REGPROOF_ASSERT(Result.Width == V.Width && "bits were lost");
    Result.Source = V.Source;
    return Result;
  };

  // An event may observe an Incoming that is numbered after it.
  for (NodeId Id : P.nodes(S))
    if (const Node &N = P.Terms[Id]; N.Kind == Op::Incoming)
      Copies[Id] = Out.read(N.Payload, 0, N.Width);
  for (NodeId Id : P.nodes(S)) {
    Node N = P.Terms[Id];
    if (N.Kind == Op::Incoming || (N.IsMarker && !KeepsMarkers))
      continue;
    Out.setOrigin(N.Origin, isEvent(N.Does) ? P.events(S)[N.Clock].Hint : 0);
    N.Leg = Leg;
    Copies[Id] = G.value(
        {Out.add(N, to_vector(map_range(P.Terms.args(Id), Translate))), 0, 1});
    if (isEvent(N.Does))
      for (Observed Seen : P.observed(Id))
        Out.observe({Seen.Cell, Seen.Offset, Translate(Seen.Holds)});
  }
  for (const Definition &D : P.definitions(S))
    Out.write(D.Cell, 0, Translate(D.Holds));
  append_range(Out.segment().Blocks, P.Segments[S].Blocks);
  Out.segment().Decision = P.Segments[S].Decision;
}

Splice::Splice(const Program &P, ArrayRef<SplicedPath> Paths,
               bool KeepsMarkers) {
  Builder Out(Code, {});
  for (const Cell &C : P.Cells)
    Code.Cells[Out.addCell(C.Width)].IsSpillSlot = C.IsSpillSlot;
  Code.NumPhysicalCells = P.NumPhysicalCells;
  Code.Frame = P.Frame;
  Code.Memory = P.Memory;
  Code.Segments.resize(Paths.size());

  std::vector<Value> Copies(P.Terms.size());
  for (auto [Index, Each] : enumerate(Paths)) {
    Out.begin(Index);
    for (auto [Leg, S] : enumerate(Each.Segments))
      appendSegment(P, S, Leg, KeepsMarkers, Copies, Out);
    Out.end(Each.Succs);
  }
  Connected.emplace(Code);
}

} // namespace regproof::prover
