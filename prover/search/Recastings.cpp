#include "prover/search/Recastings.h"
#include "prover/recast/Pointers.h"
#include "prover/search/Points.h"
#include "prover/search/Resizings.h"

using namespace llvm;

namespace regproof::prover {

static bool hasLifetimes(const Program &P) {
  return any_of(P.Events,
                [&](const Event &E) { return P.Terms[E.Id].marksLifetime(); });
}

/// The objects that instructions other than lifetime markers name, in order.
static SmallVector<uint32_t> namedObjects(const Program &P) {
  SmallVector<uint32_t> Named;
  for (NodeId Id : seq(P.Segments.back().EndNode))
    if (P.Terms[Id].Kind == Op::Local)
      Named.push_back(P.Terms[Id].Payload);
    else if (P.Terms[Id].marksLifetime() && P.Terms[Id - 1].Kind == Op::Local)
      Named.pop_back();
  return Named;
}

static std::vector<Placement> guessPlacements(const Program &Before,
                                              const Program &After) {
  std::vector<Placement> Frame;
  bool AnyMoves = false, AnyIsLost = false;
  for (auto [Index, Object] : enumerate(Before.Frame)) {
    Frame.push_back({uint32_t(Index)});
    const LocalObject *Now =
        Index < After.Frame.size() ? &After.Frame[Index] : nullptr;
    if (Now && Object.Host == NoId && Now->Host != NoId) {
      Frame.back() = {Now->Host, uint64_t(Now->Offset)};
      AnyMoves = true;
    }
    AnyIsLost |= Object.IsUsed && !(Now && Now->IsUsed);
  }
  if (AnyMoves || !AnyIsLost)
    return AnyMoves ? Frame : std::vector<Placement>();

  // Merging or renumbering objects leaves the other instructions as they were.
  SmallVector<uint32_t> Old = namedObjects(Before), New = namedObjects(After);
  if (Old.size() != New.size() || (Old == New && !hasLifetimes(Before)))
    return {};
  for (auto [Index, At] : enumerate(Frame))
    if (!is_contained(Old, Index))
      At.Object = NoId;
  for (auto [Was, Is] : zip(Old, New))
    Frame[Was].Object = Is;
  return Frame;
}

/// How far from where LLVM says that they lie the objects of a realigned frame
/// are; nothing if it is not realigned.
static std::optional<int64_t> realignedBy(const Program &After,
                                          const FramePointers &Places) {
  auto [Offset, Alignment] = Places.realignment();
  if (!Alignment)
    return std::nullopt;
  // What the prologue allocates after that keeps the alignment.
  uint64_t Rest = After.Stack->Size + After.Stack->ReturnAddressSize + Offset;
  return -int64_t(-Rest % Alignment);
}

/// The stack pointer that each call of \p P is made with, in order.
static SmallVector<Value> stackAtCalls(const Program &P) {
  SmallVector<Value> List;
  for (const Event &E : P.Events)
    if (P.Terms[E.Id].Does == Effect::Calls)
      for (const Observed &Seen : P.observed(E.Id))
        if (Seen.Cell == P.Stack->StackPointer)
          List.push_back(Seen.Holds);
  return List;
}

static FrameLayout guessLayout(Flow &BeforeFlow, const Flow &AfterFlow) {
  const Program &Before = BeforeFlow.program(), &After = AfterFlow.program();
  FramePointers Places(AfterFlow);
  std::optional<int64_t> Shift = realignedBy(After, Places);
  auto Place = [&](int64_t Offset, bool IsAbove) {
    return Shift && !IsAbove
               ? StackAddress{Offset + *Shift, /*IsRealigned=*/true}
               : StackAddress{Offset};
  };

  FrameLayout Layout;
  for (auto [Index, Object] : enumerate(Before.Frame)) {
    int64_t Offset = Index < After.Frame.size() ? After.Frame[Index].Offset : 0;
    Layout.Locals.push_back(
        Place(Offset - (Object.Host == NoId ? 0 : Object.Offset), false));
  }
  for (const SpillSlot &Slot : After.Stack->Slots)
    Layout.Slots.push_back(
        Place(Slot.Offset, Slot.IsForSaving || Slot.Index < 0));
  for (const StackArea &Area : Before.Stack->Areas)
    Layout.Areas.push_back({Area.Offset.value_or(
        -int64_t(After.Stack->Size + After.Stack->ReturnAddressSize))});
  for (auto [Old, New] : zip(stackAtCalls(Before), stackAtCalls(After))) {
    const Node &Named =
        Before.Terms[BeforeFlow.displaced(Old).first.front().Node];
    for (auto [Area, At] : zip(Before.Stack->Areas, Layout.Areas))
      if (Named.Kind == Op::Symbol && Named.Payload == Area.Label &&
          !Area.Offset)
        At = Places.of(New).value_or(At);
  }
  return Layout;
}

Recasting guessRecasting(Flow &Before, const Flow &After) {
  const Program &Old = Before.program(), &New = After.program();
  Recasting How;
  if (!Old.Stack->IsLaidOut && New.Stack->IsLaidOut)
    How.Layout = Old.Stack->Refusal.empty() && New.Stack->Refusal.empty()
                     ? guessLayout(Before, After)
                     : FrameLayout();
  else
    How.Frame = guessPlacements(Old, New);
  How.DropsLifetimes = hasLifetimes(Old) && !hasLifetimes(New);
  if (!How.Layout && findShapeMismatch(Old, New) != NoId)
    How.Points = findPoints(Old, New);
  return How;
}

/// The segment of each.
static SmallVector<SegmentId> extensionsIn(const Program &P) {
  SmallVector<SegmentId> Places;
  for (NodeId N : seq(P.Segments.back().EndNode))
    if (P.Terms[N].Kind == Op::SignExtend && P.Terms[N].Width == 64)
      Places.push_back(P.Terms[N].Segment);
  return Places;
}

SmallVector<Recasting, 2> guessAgain(Flow &BeforeFlow, Flow &AfterFlow,
                                     const Recasting &Failed) {
  const Program &Before = BeforeFlow.program(), &After = AfterFlow.program();
  SmallVector<Recasting, 2> Guesses;
  if (Failed.Layout)
    return Guesses;
  if (Failed.Points.empty() && findShapeMismatch(Before, After) == NoId) {
    if (!Before.Vectors.empty())
      Guesses.emplace_back(Failed).ByElements = true;
    Recasting Sized = Failed;
    Sized.Resized = guessResizings(BeforeFlow, AfterFlow);
    if (Sized.resizes())
      Guesses.push_back(std::move(Sized));
  }
  if (auto Old = extensionsIn(Before), New = extensionsIn(After);
      Failed.Points.empty() ? Old != New : Old.size() != New.size())
    Guesses.emplace_back(Failed).ExtendsWords = true;
  // Code may have moved through a join, which leaves the shape as it was.
  if (Failed.Points.empty())
    if (std::vector<Point> Points = findPoints(Before, After);
        any_of(Points, [](const Point &At) {
          return At.Before.size() + At.After.size() > 2 || At.SplitsEdges;
        }))
      Guesses.emplace_back(Failed).Points = std::move(Points);
  // Only passes that come after allocation rely on what a branch has found.
  if (all_of(drop_begin(Before.Cells, Before.NumPhysicalCells),
             std::mem_fn(&Cell::IsSpillSlot)))
    Guesses.emplace_back(Failed).HeedsTests = true;
  return Guesses;
}

} // namespace regproof::prover
