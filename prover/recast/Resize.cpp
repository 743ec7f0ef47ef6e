#include "prover/recast/Resize.h"
#include <numeric>

using namespace llvm;

namespace regproof::prover {

/// Whether the \p Bytes from store \p Id on lie among the arguments of one
/// call, and nothing else gives them a value.
static bool isPadded(Flow &Code, NodeId Id, unsigned Bytes) {
  const Program &P = Code.program();
  Node N = P.Terms[Id];
  auto [Base, Offset] = Code.displaced(P.Terms.arg(Id, 0));
  Node Named = P.Terms[Base.front().Node];
  if (N.Kind != Op::Store || Base.size() != 1 || Named.Kind != Op::Symbol ||
      Offset % Bytes || 8 * Bytes != Base.front().Width ||
      none_of(P.Stack->Areas, [&](const StackArea &Area) {
        return Area.Label == Named.Payload && !Area.Offset &&
               Offset < Area.Size && Bytes <= Area.Size - Offset;
      }))
    return false;

  auto IsApart = [&](const Event &E) {
    if (P.Terms[E.Id].Kind != Op::Store || P.Terms[E.Id].Does != Effect::Stores)
      return P.Terms[E.Id].Marks == Marker::TryRange;
    unsigned Size = divideCeil(P.Terms[E.Id].Width, 8);
    auto [Other, At] = Code.displaced(P.Terms.arg(E.Id, 0));
    return Other == Base && isUInt<30>(At) &&
           (At >= Offset + Bytes || At + Size <= Offset);
  };
  ArrayRef Events = P.events(N.Segment);
  ArrayRef Earlier = Events.take_front(N.Clock),
           Later = Events.drop_front(N.Clock + 1).drop_while(IsApart);
  auto Bound = find_if_not(reverse(Earlier), IsApart);
  // Only the bound that opens a call sequence names its area.
  return Bound != Earlier.rend() &&
         P.Terms[Bound->Id].Marks == Marker::CallFrame &&
         any_of(seq(Bound->Id, Id),
                [&](NodeId Next) {
                  const Node &Start = P.Terms[Next];
                  return Start.Kind == Op::Symbol &&
                         Start.Payload == Named.Payload &&
                         Start.Origin == P.Terms[Bound->Id].Origin;
                }) &&
         !Later.empty() && P.Terms[Later.front().Id].Does == Effect::Calls;
}

static bool isAllowed(Flow &Code, Side Of, const Resizing &How) {
  const Program &P = Code.program();
  if (How.Access >= P.Segments.back().EndNode || How.Bytes.empty() ||
      !isPlainAccess(P.Terms[How.Access]) || is_contained(How.Bytes, 0))
    return false;
  Node N = P.Terms[How.Access];
  unsigned Total = 0;
  for (unsigned Bytes : How.Bytes) {
    if (!P.IgnoresAlignment &&
        (Of == AfterSide || (Total | N.KnownAlignment) % Bytes))
      return false;
    Total += Bytes;
  }
  return 8 * Total == N.Width ||
         (8 * Total > N.Width && Of == BeforeSide && How.Bytes.size() == 1 &&
          isPadded(Code, How.Access, Total));
}

static void addPieces(Copier &Copy, const Resizing &How) {
  Builder &Out = Copy.Out;
  Graph &G = Out.terms();
  const Node Whole = Copy.From.Terms[How.Access];
  SmallVector<Value> Args = Copy.translateArgs(How.Access), Loaded;
  bool IsCut = How.Bytes.size() > 1;
  if (!IsCut && Whole.Kind == Op::Store)
    Args[1] =
        G.concat({Args[1], Out.undefined(8 * How.Bytes[0] - Whole.Width)});
  for (unsigned At = 0; unsigned Bytes : How.Bytes) {
    Node N = Whole;
    N.Width = 8 * Bytes;
    N.NeededAlignment = At ? 1 : Whole.NeededAlignment;
    N.KnownAlignment = MinAlign(Whole.KnownAlignment, At);
    N.CutFrom = IsCut ? Whole.Width / 8 : 0;
    N.CutAt = At;
    Value Pointer = At ? Out.compute(Op::Add, Args[0].Width,
                                     {Args[0], G.constant(At, Args[0].Width)})
                       : Args[0];
    if (N.Kind == Op::Load) {
      Loaded.push_back(G.value({Out.add(N, Pointer), 0, N.Width}));
    } else {
      N.Payload = N.Width;
      Out.add(N, {Pointer, G.slice(Args[1], 8 * At, N.Width)});
    }
    At += Bytes;
  }
  if (!Loaded.empty())
    Copy.replace(How.Access, G.concat(Loaded));
}

std::unique_ptr<ProgramCopy> resize(Flow &Code, Side Of,
                                    ArrayRef<Resizing> List) {
  DenseMap<NodeId, const Resizing *> ByNode;
  for (const Resizing &How : List) {
    if (!isAllowed(Code, Of, How))
      return nullptr;
    ByNode[How.Access] = &How;
  }
  Copier Copy(Code.program(), Code.program().Segments.size());
  Copy.copyAll([&](NodeId Id) {
    const Resizing *How = ByNode.lookup(Id);
    if (How)
      addPieces(Copy, *How);
    return How != nullptr;
  });
  return std::move(Copy).finish();
}

} // namespace regproof::prover
