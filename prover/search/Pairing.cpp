#include "prover/search/Pairing.h"

using namespace llvm;

namespace regproof::prover {

static bool isAlike(const Node &A, const Node &B) {
  return A.Kind == B.Kind && A.Does == B.Does && A.Payload == B.Payload &&
         A.NumArgs == B.NumArgs;
}

uint64_t outline(Flow &F, NodeId Id, unsigned Depth) {
  Node N = F.terms()[Id];
  if (N.Kind == Op::Phi || N.Kind == Op::Undefined || N.Kind == Op::Freeze)
    return N.Kind == Op::Phi ? N.Segment : 0;
  uint64_t Hash = hash_combine(N.Kind, N.Payload);
  for (unsigned I : seq<unsigned>(Depth ? N.NumArgs : 0)) {
    SmallVector<Piece, 4> Pieces;
    F.resolveArg(Id, I, Pieces);
    Piece Low = Pieces.front();
    if (F.terms()[Low.Node].Kind == Op::Freeze) {
      Pieces.clear();
      F.resolveFrozen(Low, Pieces);
      Low = Pieces.front();
    }
    if (F.terms()[Low.Node].Kind == Op::Undefined)
      Low.Offset = 0;
    Hash += hash_combine(outline(F, Low.Node, Depth - 1), Low.Offset,
                         std::min(I, N.swapped(I)));
  }
  return Hash;
}

Pairing::Pairing(Flow &Before, Flow &After)
    : Before(Before), After(After),
      Samples{SampleValues(Before), SampleValues(After)},
      Positions(After.program().Events.size()),
      Unpaired(After.program().Segments.size()), Permuted(Unpaired.size()) {
  for (SegmentId S : Before.dominators().reversePostOrder()) {
    unsigned Known = Mismatches.size();
    if (pairSegment(S))
      continue;
    Unpaired.set(S);
    if (Mismatches.size() == Known)
      Mismatches.push_back(explain(S));
  }
}

bool Pairing::pairSegment(SegmentId S) {
  ArrayRef Old = Before.program().events(S), New = After.program().events(S);
  if (Old.size() != New.size())
    return false;
  unsigned RunBegin = 0;
  for (unsigned I : seq<unsigned>(Old.size())) {
    const Node &B = Before.terms()[Old[I].Id], &A = After.terms()[New[I].Id];
    Positions[After.program().Segments[S].FirstEvent + I] = I;
    if (B.Does == Effect::Stores && A.Does == Effect::Stores)
      continue;
    if (!isAlike(B, A) || !pairStores(S, RunBegin, I))
      return false;
    RunBegin = I + 1;
  }
  return pairStores(S, RunBegin, Old.size());
}

/// Pairs a run of plain stores that both sides have at the same positions.
bool Pairing::pairStores(SegmentId S, unsigned Begin, unsigned End) {
  ArrayRef Old = Before.program().events(S), New = After.program().events(S);
  auto Alike = [&](unsigned B, unsigned A) {
    return isAlike(Before.terms()[Old[B].Id], After.terms()[New[A].Id]);
  };
  if (all_of(seq(Begin, End), [&](unsigned I) {
        return Alike(I, I) && (Old[I].Hint == New[I].Hint || End - Begin == 1);
      }))
    return true;

  uint32_t *Position = &Positions[After.program().Segments[S].FirstEvent];
  std::fill(Position + Begin, Position + End, NoId);
  auto Left = to_vector(seq(Begin, End));
  // Pairs what is left and has equal keys, keeping the order among equals.
  auto PairBy = [&](auto Key) {
    SmallVector<uint64_t> Keys;
    if (Left.empty())
      return;
    for (unsigned B : Left)
      Keys.push_back(Key(Before, Old[B]));
    for (unsigned A : seq(Begin, End)) {
      if (Position[A] != NoId)
        continue;
      uint64_t Wanted = Key(After, New[A]);
      for (unsigned I : seq<unsigned>(Left.size()))
        if (Keys[I] == Wanted && Alike(Left[I], A)) {
          Position[A] = Left[I];
          Left.erase(Left.begin() + I);
          Keys.erase(Keys.begin() + I);
          break;
        }
    }
  };
  auto AddressOf = [&](Flow &F, const Event &E) {
    return F.terms()[E.Id].Kind == Op::Store
               ? Samples[&F == &After].ofArgument(E.Id, 0)
               : 0;
  };
  PairBy([&](Flow &F, const Event &E) { return E.Hint + AddressOf(F, E); });
  PairBy([&](Flow &F, const Event &E) {
    return AddressOf(F, E) ? AddressOf(F, E) : outline(F, E.Id);
  });
  PairBy([](Flow &, const Event &E) { return E.Hint; });
  PairBy([](Flow &F, const Event &E) { return outline(F, E.Id); });
  PairBy([](Flow &, const Event &) { return 0; });
  if (!Left.empty())
    return false;

  for (unsigned First : seq(Begin, End))
    for (unsigned Second : seq(First + 1, End)) {
      if (Position[First] < Position[Second])
        continue;
      Permuted.set(S);
      if (Before.mayAlias(Old[Position[First]].Id, Old[Position[Second]].Id)) {
        Mismatches.push_back({EventMismatch::Reordered, S,
                              Old[Position[First]].Id, New[First].Id});
        return false;
      }
    }
  return true;
}

/// \p Has has more events like \p Guess than \p Lacks. Returns the first of
/// them whose arguments look like those of none in \p Lacks.
static NodeId findSurplus(Flow &Has, Flow &Lacks, NodeId Guess) {
  Node N = Has.terms()[Guess];
  DenseMap<hash_code, unsigned> Matches;
  for (const Event &E : Lacks.program().events(N.Segment))
    ++Matches[outline(Lacks, E.Id)];
  for (const Event &E : Has.program().events(N.Segment))
    if (isAlike(Has.terms()[E.Id], N) && !Matches[outline(Has, E.Id)]--)
      return E.Id;
  return Guess;
}

/// Two events other than plain stores that have changed places, if the segment
/// has the same ones on both sides.
std::optional<EventMismatch> Pairing::findSwap(SegmentId S) const {
  auto OrderedIn = [&](Flow &F) {
    SmallVector<std::pair<uint64_t, NodeId>> List;
    for (const Event &E : F.program().events(S))
      if (F.terms()[E.Id].Does != Effect::Stores)
        List.push_back({outline(F, E.Id), E.Id});
    return List;
  };
  auto Old = OrderedIn(Before), New = OrderedIn(After);
  auto Sorted = [](const auto &List) {
    auto Keys = to_vector(make_first_range(List));
    sort(Keys);
    return Keys;
  };
  if (Sorted(Old) == Sorted(New))
    for (auto [B, A] : zip(Old, New))
      if (B.first != A.first)
        return EventMismatch{EventMismatch::Swapped, S, B.second, A.second};
  return std::nullopt;
}

EventMismatch Pairing::explain(SegmentId S) const {
  if (std::optional<EventMismatch> Swap = findSwap(S))
    return *Swap;
  ArrayRef Old = Before.program().events(S), New = After.program().events(S);
  auto Alike = [&](const Event &B, const Event &A) {
    return isAlike(Before.terms()[B.Id], After.terms()[A.Id]);
  };
  while (!Old.empty() && !New.empty() && Alike(Old.front(), New.front()))
    Old = Old.drop_front(), New = New.drop_front();
  while (!Old.empty() && !New.empty() && Alike(Old.back(), New.back()))
    Old = Old.drop_back(), New = New.drop_back();
  if (New.empty())
    return {EventMismatch::Lost, S, findSurplus(Before, After, Old.front().Id)};
  if (Old.empty())
    return {EventMismatch::Added, S, NoId,
            findSurplus(After, Before, New.front().Id)};
  bool Moved = Old.size() == New.size() && (Alike(Old.front(), New.back()) ||
                                            Alike(Old.back(), New.front()));
  return {Moved ? EventMismatch::Swapped : EventMismatch::Changed, S,
          Old.front().Id, New.front().Id};
}

const Event *Pairing::partner(NodeId Id) const {
  const Node &N = After.terms()[Id];
  if (Unpaired[N.Segment])
    return nullptr;
  unsigned Index = After.program().Segments[N.Segment].FirstEvent + N.Clock;
  return &Before.program().events(N.Segment)[Positions[Index]];
}

bool Pairing::seeSameMemory(NodeId Reader, NodeId Counterpart) const {
  Node InBefore = Before.terms()[Reader], InAfter = After.terms()[Counterpart];
  if (Before.isFreeAt(Reader, InAfter))
    return true;
  SegmentId From = InBefore.Segment, To = InAfter.Segment;
  if (InAfter.Does < InBefore.Does || InBefore.IsConditional ||
      Unpaired[From] || Unpaired[To])
    return false;
  if (From == To && InBefore.Clock == InAfter.Clock && !Permuted[From])
    return true;
  bool Sinks = Before.dominators().dominates(From, To);
  if (From != To && (InBefore.isUnmarkedLoad() ||
                     (!Sinks && !Before.dominators().dominates(To, From))))
    return false;

  auto MayPassIn = [&](SegmentId S) {
    ArrayRef Old = Before.program().events(S);
    const uint32_t *Position =
        Positions.data() + After.program().Segments[S].FirstEvent;
    return all_of(seq<unsigned>(Old.size()), [&](unsigned A) {
      bool WasAbove = S == From ? Position[A] < InBefore.Clock : !Sinks;
      bool IsAbove = S == To ? A < InAfter.Clock : Sinks;
      return WasAbove == IsAbove || Before.mayPass(Reader, Old[Position[A]].Id);
    });
  };
  return MayPassIn(From) &&
         (From == To ||
          (MayPassIn(To) && Before.mayPassBetween(Reader, Sinks ? From : To,
                                                  Sinks ? To : From)));
}

} // namespace regproof::prover
