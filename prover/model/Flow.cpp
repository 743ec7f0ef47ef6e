#include "prover/model/Flow.h"
#include "llvm/ADT/DenseSet.h"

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
    if (At.Phi == NoId) {
      At.Phi = P.Terms.add({.Kind = Op::Phi,
                            .Width = Width,
                            .Segment = At.Segment,
                            .Payload = C});
      Hulls.emplace_back();
      REGPROOF_ASSERT(Resolved.size() + Hulls.size() == P.Terms.size() &&
                      "something else has added to the program");
    }
    return P.Terms.value({At.Phi, 0, Width});
  }
  return P.Terms.value(P.initial(C));
}

/// The argument of \p Freeze where that is always defined, and itself
/// elsewhere.
Value Flow::thaw(NodeId Freeze) {
  SmallVector<Piece, 4> Bits;
  resolveWithin(P.Terms.arg(Freeze, 0), {.Width = P.Terms[Freeze].Width},
                /*Thaws=*/false, Bits);
  for (unsigned At = 0; Piece &Part : Bits) {
    if (!isDefined(Part))
      Part = {Freeze, At, Part.Width};
    At += Part.Width;
  }
  return P.Terms.value(Bits);
}

/// Whether resolving goes on through \p N, which was found in \p Owner.
bool Flow::leadsOn(NodeId N, NodeId Owner, bool Thaws) const {
  Op Kind = P.Terms[N].Kind;
  return Kind == Op::Incoming || (Kind == Op::Freeze && Thaws && N != Owner);
}

/// What an Incoming or a Freeze stands for.
Value Flow::behind(NodeId Id) {
  if (!Resolved[Id].Width) {
    Node N = P.Terms[Id];
    Resolved[Id] = N.Kind == Op::Freeze
                       ? thaw(Id)
                       : lookUp(N.Payload, N.Segment, /*AtEnd=*/false);
  }
  // A chain of whole copies gets shorter each time that it is followed.
  if (Piece Next = P.Terms.pieces(Resolved[Id]).front();
      Resolved[Id].Count == 1 && P.Terms[Next.Node].Kind == Op::Incoming &&
      P.Terms[Id].Kind == Op::Incoming &&
      Next == Piece{Next.Node, 0, Resolved[Next.Node].Width})
    Resolved[Id] = Resolved[Next.Node];
  return Resolved[Id];
}

/// Resolves the bits of \p V that \p Bits gives the position and OnlyZeros of.
/// Chains of copies can be as long as the function, hence the explicit stack.
void Flow::resolveWithin(Value V, Piece Bits, bool Thaws,
                         SmallVectorImpl<Piece> &Out) {
  // Mostly the bits lie within one piece, all the way down.
  NodeId Within = NoId;
  for (;;) {
    const Piece *Part = P.Terms.pieces(V).begin();
    unsigned From = Bits.Offset;
    for (; From >= Part->Width; ++Part)
      From -= Part->Width;
    if (From + Bits.Width > Part->Width)
      break;
    bool OnlyZeros = Bits.OnlyZeros;
    Bits = Part->slice(From, Bits.Width);
    Bits.OnlyZeros |= OnlyZeros;
    if (!leadsOn(Bits.Node, Within, Thaws))
      return Out.push_back(Bits);
    V = behind(Bits.Node);
    Within = Bits.Node;
  }

  // Each piece, and the node that it was found in.
  SmallVector<std::pair<Piece, NodeId>, 8> Stack;
  SmallVector<Piece, 8> Parts;
  auto Push = [&](Value From, Piece Range, NodeId Owner) {
    Parts.clear();
    P.Terms.slice(From, Range.Offset, Range.Width, Parts);
    for (Piece Part : reverse(Parts)) {
      Part.OnlyZeros |= Range.OnlyZeros;
      Stack.push_back({Part, Owner});
    }
  };
  Push(V, Bits, Within);
  while (!Stack.empty()) {
    auto [Next, Owner] = Stack.pop_back_val();
    if (leadsOn(Next.Node, Owner, Thaws))
      Push(behind(Next.Node), Next, Next.Node);
    else
      Out.push_back(Next);
  }
}

void Flow::resolve(Piece Bits, SmallVectorImpl<Piece> &Out) {
  resolve(P.Terms.value(Bits), Bits.Width, Out);
}

void Flow::resolve(Value V, unsigned Width, SmallVectorImpl<Piece> &Out) {
  REGPROOF_ASSERT(Width <= V.Width && "the bits lie outside the value");
  resolveWithin(V, {.Width = uint16_t(Width)}, /*Thaws=*/true, Out);
}

void Flow::resolveFrozen(Piece Freeze, SmallVectorImpl<Piece> &Out) {
  REGPROOF_ASSERT(P.Terms[Freeze.Node].Kind == Op::Freeze &&
                  "nothing is frozen");
  resolveWithin(P.Terms.arg(Freeze.Node, 0), Freeze, /*Thaws=*/true, Out);
}

void Flow::resolveEdge(Piece Bits, SegmentId Pred, SegmentId Join,
                       SmallVectorImpl<Piece> &Out) {
  const Node &N = P.Terms[Bits.Node];
  if (N.Kind != Op::Phi || N.Segment != Join)
    return Out.push_back(Bits);
  resolveWithin(lookUp(N.Payload, Pred, /*AtEnd=*/true), Bits, /*Thaws=*/true,
                Out);
}

bool Flow::resolveObserved(NodeId EventId, const Observed &Like,
                           SmallVectorImpl<Piece> &Out) {
  unsigned Width = Like.Holds.Width;
  for (const Observed &Own : P.observed(EventId))
    if (Own.Cell == Like.Cell && Own.Offset == Like.Offset &&
        Own.Holds.Width == Width) {
      resolve(Own.Holds, Width, Out);
      return true;
    }
  if (P.Cells[Like.Cell].LastDefinition != NoId && !P.SavesAllCells)
    return false;
  Out.push_back(P.initial(Like.Cell).slice(Like.Offset, Width));
  return true;
}

/// Finds the hulls of \p Root and of all phis that feed it, as a least fixed
/// point.
void Flow::findHulls(NodeId Root) {
  struct Feed {
    Piece From;
    NodeId To;
    unsigned At;
  };
  SmallVector<Feed, 16> Feeds;
  SmallVector<Piece, 4> Parts;
  hullOf(Root).IsKnown = true;
  for (SmallVector<NodeId> Work{Root}; !Work.empty();) {
    NodeId Phi = Work.pop_back_val();
    Node N = P.Terms[Phi];
    for (SegmentId Pred : P.Segments[N.Segment].Preds) {
      Parts.clear();
      resolveWithin(lookUp(N.Payload, Pred, /*AtEnd=*/true), {.Width = N.Width},
                    /*Thaws=*/false, Parts);
      for (unsigned At = 0; Piece Part : Parts) {
        Op Kind = P.Terms[Part.Node].Kind;
        if (Kind == Op::Phi && !std::exchange(hullOf(Part.Node).IsKnown, true))
          Work.push_back(Part.Node);
        if (Kind == Op::Phi || !isDefined(Part))
          Feeds.push_back({Part, Phi, At});
        At += Part.Width;
      }
    }
  }

  auto Source = [](const Feed &F) { return F.From.Node; };
  std::ranges::sort(Feeds, {}, Source);
  for (SmallVector<Feed, 16> Work = Feeds; !Work.empty();) {
    auto [From, To, At] = Work.pop_back_val();
    unsigned Begin = From.Offset, End = Begin + From.Width;
    if (P.Terms[From.Node].Kind == Op::Phi && !From.OnlyZeros) {
      Begin = std::max<unsigned>(Begin, hullOf(From.Node).Begin);
      End = std::min<unsigned>(End, hullOf(From.Node).End);
    }
    Hull &Own = hullOf(To);
    uint16_t Low = Begin - From.Offset + At, High = End - From.Offset + At;
    if (Begin >= End || (Own.Begin <= Low && High <= Own.End))
      continue;
    Own = {std::min(Own.Begin, Low), std::max(Own.End, High), true};
    append_range(Work, std::ranges::equal_range(Feeds, To, {}, Source));
  }
}

std::pair<unsigned, unsigned> Flow::undefinedBits(NodeId Phi) {
  if (!hullOf(Phi).IsKnown)
    findHulls(Phi);
  return {hullOf(Phi).Begin, hullOf(Phi).End};
}

bool Flow::isDefined(Piece Bits) {
  Op Kind = P.Terms[Bits.Node].Kind;
  REGPROOF_ASSERT(Kind != Op::Incoming && "the bits are not resolved");
  if (Kind == Op::Undefined || (Bits.OnlyZeros && Kind != Op::Zero))
    return false;
  if (Kind != Op::Phi)
    return true;
  auto [Begin, End] = undefinedBits(Bits.Node);
  return Bits.Offset >= End || Bits.Offset + Bits.Width <= Begin;
}

bool Flow::isFixedAbove(NodeId Id, SegmentId Join, unsigned Depth) {
  Node N = P.Terms[Id];
  if (N.Kind <= Op::Symbol ||
      (N.Segment != Join && Dom.dominates(N.Segment, Join)))
    return true;
  if (N.Kind <= Op::Freeze || N.Does != Effect::None || !Depth)
    return false;
  SmallVector<Piece, 8> Inputs;
  for (unsigned I : seq<unsigned>(N.NumArgs))
    resolveArg(Id, I, Inputs);
  return all_of(Inputs, [&](Piece Input) {
    return isFixedAbove(Input.Node, Join, Depth - 1);
  });
}

bool Flow::isLinkTimeConstant(Value V, unsigned Depth) {
  SmallVector<Piece, 2> Bits;
  resolve(V, V.Width, Bits);
  return all_of(Bits, [&](Piece Part) {
    Node N = P.Terms[Part.Node];
    if (N.Kind <= Op::Freeze)
      return P.Terms.isConstant(Part) || (N.Kind == Op::Symbol && N.IsOpaque);
    return Depth && N.Does == Effect::None && !N.Loads && !N.MayTrap &&
           all_of(seq<unsigned>(N.NumArgs), [&](unsigned I) {
             return isLinkTimeConstant(P.Terms.arg(Part.Node, I), Depth - 1);
           });
  });
}

bool Flow::maySpeculate(NodeId Id) {
  constexpr unsigned MaxDepth = 6;
  Node N = P.Terms[Id];
  return N.Does == Effect::None &&
         (!N.IsNearSymbol ||
          all_of(seq<unsigned>(N.HasAddress ? 1 : N.NumArgs), [&](unsigned I) {
            return isLinkTimeConstant(P.Terms.arg(Id, I), MaxDepth);
          }));
}

bool Flow::isFreeAt(NodeId Id, const Node &Place) {
  Node N = P.Terms[Id];
  bool HasRun = !N.IsConditional && Dom.dominates(N.Segment, Place.Segment) &&
                (N.Segment != Place.Segment || N.Clock <= Place.Clock);
  return N.Does == Effect::None && (HasRun || maySpeculate(Id));
}

Flow::Displaced Flow::displaced(Value Pointer) {
  constexpr unsigned MaxSums = 64;
  Displaced At;
  resolve(Pointer, Pointer.Width, At.first);
  for ([[maybe_unused]] unsigned Step : seq(MaxSums)) {
    NodeId Sum = At.first.front().Node;
    Node N = P.Terms[Sum];
    if (At.first.front() != Piece{Sum, 0, Pointer.Width} ||
        (N.Kind != Op::Add && N.Kind != Op::Sub) || N.NumArgs != 2)
      break;
    std::optional<int64_t> Offset = P.Terms.asNumber(P.Terms.arg(Sum, 1));
    if (!Offset)
      break;
    At = {{}, At.second + (N.Kind == Op::Add ? *Offset : -uint64_t(*Offset))};
    resolve(P.Terms.arg(Sum, 0), Pointer.Width, At.first);
  }
  At.second &= maskTrailingOnes<uint64_t>(Pointer.Width);
  // Each mention of a symbol has a node of its own.
  for (Piece &Part : At.first)
    if (const Node &N = P.Terms[Part.Node];
        N.Kind == Op::Symbol || N.Kind == Op::Local)
      Part.Node =
          SymbolNodes.try_emplace({N.Kind, N.Payload}, Part.Node).first->second;
  return At;
}

bool Flow::mustAlias(NodeId A, NodeId B) {
  Node First = P.Terms[A], Second = P.Terms[B];
  return First.Kind != Op::Apply && Second.Kind != Op::Apply &&
         First.Width == Second.Width && addressOf(A) == addressOf(B);
}

bool Flow::mayAlias(NodeId A, NodeId B, bool MayLoop) {
  Node First = P.Terms[A], Second = P.Terms[B];
  if (First.IsUnmarked || Second.IsUnmarked)
    return true;
  // Between two legs the IR's phis may have moved on.
  if (First.Leg == Second.Leg && First.Leg != Node::NoLeg &&
      (First.Segment == Second.Segment || !P.IsRecast) &&
      !P.Memory->mayAlias(First.Origin, Second.Origin,
                          !MayLoop && First.Segment == Second.Segment))
    return false;
  if (First.Kind == Op::Apply || Second.Kind == Op::Apply)
    return true;
  Displaced From = addressOf(A), To = addressOf(B);
  uint64_t Mask = maskTrailingOnes<uint64_t>(P.Terms.arg(A, 0).Width);
  return From.first != To.first ||
         ((To.second - From.second) & Mask) < divideCeil(First.Width, 8) ||
         ((From.second - To.second) & Mask) < divideCeil(Second.Width, 8);
}

bool Flow::mayPass(NodeId Load, NodeId Other, bool MayLoop) {
  Node N = P.Terms[Other];
  if (P.Terms[Load].isUnmarkedLoad())
    return false;
  if (N.Does == Effect::Stores)
    return P.Terms[Load].Does == Effect::None ||
           !mayAlias(Other, Load, MayLoop);
  if (P.Terms[Load].MayTrap)
    return false;
  // A branch on conditions has no label.
  return (N.Does == Effect::Branches && !N.Payload) ||
         N.Marks == Marker::Unwind || N.Marks == Marker::Write ||
         N.Marks == Marker::TryRange ||
         (N.Marks == Marker::CallFrame &&
          !P.Memory->mayTouchCallFrame(P.Terms[Load].Origin)) ||
         ((N.Marks == Marker::StackWrite || N.marksLifetime()) &&
          !P.Memory->mayTouchLocals(P.Terms[Load].Origin));
}

bool Flow::mayPassBetween(NodeId Load, SegmentId Upper, SegmentId Lower) {
  constexpr unsigned MaxSegments = 1000;
  if (Upper == Lower || !Dom.dominates(Upper, Lower))
    return false;
  SmallDenseSet<SegmentId, 16> Seen{Upper};
  for (SmallVector<SegmentId, 2> Work = P.Segments[Lower].Preds;
       !Work.empty();) {
    SegmentId S = Work.pop_back_val();
    if (!Seen.insert(S).second)
      continue;
    if (Seen.size() > MaxSegments || !all_of(P.events(S), [&](const Event &E) {
          return mayPass(Load, E.Id, /*MayLoop=*/true);
        }))
      return false;
    append_range(Work, P.Segments[S].Preds);
  }
  return true;
}

} // namespace regproof::prover
