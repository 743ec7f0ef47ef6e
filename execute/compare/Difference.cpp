#include "execute/compare/Difference.h"

using namespace llvm;

namespace regproof::execute {

constexpr unsigned Fillings = 16, MaxSuspects = 64;
/// How much longer than BEFORE could, AFTER may take before it counts as stuck.
constexpr unsigned LastPatience = 400;

/// Nothing if \p E does not show it: for a store, if the word stayed as it was.
static std::optional<uint64_t> valueOf(const RunEvent &E, Sight S) {
  switch (S.Is) {
  case Sight::Control:
    return E.Target << 3 | E.Is;
  case Sight::Register:
  case Sight::Saved:
    return E.Registers.valueOf(S.Slice);
  case Sight::StackPointer:
    return E.StackPointer;
  case Sight::StackArgument:
    if (S.At / sizeof(StoreUnit) >= E.StackArguments.size())
      return std::nullopt;
    return E.StackArguments[S.At / sizeof(StoreUnit)];
  case Sight::Store:
    auto It = partition_point(E.Stores,
                              [&](StoredWord W) { return W.Address < S.At; });
    if (It == E.Stores.end() || It->Address != S.At)
      return std::nullopt;
    return It->New;
  }
  llvm_unreachable("a sight of no kind");
}

static SmallVector<Sight> sightsOf(const RunEvent &Before,
                                   const RunEvent &After,
                                   const RegisterBytes &Entry,
                                   const Interface &Outside) {
  SmallVector<Sight> All;
  for (RegisterSlice S : Before.Shown.slices())
    All.push_back({Sight::Register, S});
  for (size_t Index : seq(Before.StackArguments.size()))
    All.push_back({Sight::StackArgument, {}, Index * sizeof(StoreUnit)});
  for (StoredWord W : Before.Stores)
    All.push_back({Sight::Store, {}, W.Address});
  for (StoredWord W : After.Stores)
    if (Sight S{Sight::Store, {}, W.Address}; !valueOf(Before, S))
      All.push_back(S);
  if (Before.Is == RunEvent::Return || Before.Is == RunEvent::TailCall) {
    All.push_back({Sight::StackPointer});
    for (RegisterSlice S : Outside.Saved.slices())
      if (Entry.valueOf(S) == Before.Registers.valueOf(S))
        All.push_back({Sight::Saved, S});
  }
  return All;
}

/// Of a float, or of the top half of a double.
static bool isNaN(uint64_t Bits) {
  constexpr uint32_t QuietNaN = 0x7fc0'0000;
  return (Hi_32(Bits) & QuietNaN) == QuietNaN ||
         (Lo_32(Bits) & QuietNaN) == QuietNaN;
}

/// Whether two values are as alike as those of a right pass must be.
static bool areAlike(uint64_t Old, uint64_t New, Sight S,
                     const Interface &Outside) {
  if (Old == New || S.Is == Sight::StackPointer || S.Is == Sight::Saved)
    return Old == New;
  // Each side has code of its own, and a frame of its own if it had none.
  auto BothIn = [&](AddressRange R) {
    return R.contains(Old) && R.contains(New);
  };
  if (BothIn(addresses::Code) ||
      (Outside.Needs != BackendPart::Late && BothIn(addresses::Frames)))
    return true;
  // Which of two NaNs comes out hangs on the order of the operands.
  return Outside.HasFloats && isNaN(Old) && isNaN(New);
}

/// The low half of a stored NaN may be anything.
static bool isHalfOfNaN(const RunEvent &E, Sight S) {
  std::optional<uint64_t> Top =
      valueOf(E, {S.Is, {}, S.At + sizeof(StoreUnit)});
  return S.Is != Sight::Register && Top && isNaN(*Top);
}

namespace {
struct Suspect {
  unsigned Event;
  Sight Of;
  bool MayBeCleared = false;
};
} // namespace

/// Whether BEFORE has zeros where the values differ, above a register's low
/// part.
static bool mayBeCleared(Sight S, uint64_t Old, uint64_t New) {
  bool IsLowAlike = Lo_32(Old) == Lo_32(New);
  if (S.Is == Sight::Register && !S.Slice.FirstBit && !IsLowAlike)
    return false;
  return (IsLowAlike || !Lo_32(Old)) &&
         (Hi_32(Old) == Hi_32(New) || !Hi_32(Old));
}

/// The differences, in order. Sets \p Agreed to the number of events that pair.
static SmallVector<Suspect> findSuspects(const RunLog &Before,
                                         const RunLog &After,
                                         const Interface &Outside,
                                         unsigned &Agreed) {
  SmallVector<Suspect> Found;
  Agreed = 0;
  for (auto [Old, New] : zip(Before.Events, After.Events)) {
    if (!Old.isSeen() || New.Is == RunEvent::Cut)
      break;
    if (valueOf(Old, {Sight::Control}) != valueOf(New, {Sight::Control})) {
      // What comes to a dead end has broken a promise, and anything may follow.
      if (Old.Is != RunEvent::DeadEnd && Old.Is != RunEvent::Spin)
        Found.push_back({Agreed, {Sight::Control}});
      break;
    }
    if (Old.Is == RunEvent::DeadEnd)
      break;
    for (Sight S : sightsOf(Old, New, Before.Entry, Outside)) {
      std::optional<uint64_t> A = valueOf(Old, S), B = valueOf(New, S);
      if (A != B && Found.size() < MaxSuspects &&
          !(A && B && areAlike(*A, *B, S, Outside)) &&
          !(Outside.HasFloats && isHalfOfNaN(Old, S) && isHalfOfNaN(New, S)))
        Found.push_back(
            {Agreed, S, mayBeCleared(S, A.value_or(0), B.value_or(~0ULL))});
    }
    ++Agreed;
  }
  return Found;
}

/// Whether \p Again, under another filling, shows what \p First did.
static bool repeats(const RunLog &First, const RunLog &Again, Suspect S) {
  if (S.Event >= Again.Events.size())
    return false;
  for (unsigned Index : seq_inclusive(0U, S.Event))
    if (valueOf(First.Events[Index], {Sight::Control}) !=
            valueOf(Again.Events[Index], {Sight::Control}) ||
        First.Events[Index].Site != Again.Events[Index].Site)
      return false;
  const RunEvent &E = Again.Events[S.Event];
  if (S.Of.Is == Sight::Saved)
    return Again.Entry.valueOf(S.Of.Slice) == valueOf(E, S.Of);
  return valueOf(First.Events[S.Event], S.Of) == valueOf(E, S.Of);
}

static RunDifference describe(Suspect S, const RunLog &Before,
                              const RunLog &After) {
  RunDifference D{S.Event, S.Of, Before.Events[S.Event], After.Events[S.Event]};
  uint64_t Unchanged = 0;
  for (StoredWord W : concat<const StoredWord>(D.Before.Stores, D.After.Stores))
    if (W.Address == S.Of.At)
      Unchanged = W.Old;
  D.BeforeValue = valueOf(D.Before, S.Of).value_or(Unchanged);
  D.AfterValue = valueOf(D.After, S.Of).value_or(Unchanged);
  return D;
}

Expected<RunComparison> compareWith(Executor &Sides, const RunInput &Input,
                                    const RunLog &Before, RunLog &After) {
  const Interface &Outside = Sides.image().Parts[BeforeObject].Built->Outside;
  RunComparison Result;
  SmallVector<Suspect> Suspects;
  auto RunAfter = [&](unsigned Patience) -> Error {
    if (Error E =
            Sides
                .run(
                    AfterObject, Input,
                    {.Repeats = true, .Follows = &Before, .Patience = Patience})
                .moveInto(After))
      return E;
    Suspects = findSuspects(Before, After, Outside, Result.Agreed);
    return Error::success();
  };
  auto KeepDefinite = [&]() -> Error {
    for (unsigned Fill = Fillings; Fill; --Fill) {
      bool SpoilsCleared = Fill % 8 == 7;
      auto IsAtStake = [&](Suspect S) {
        return !SpoilsCleared || S.MayBeCleared;
      };
      if (none_of(Suspects, IsAtStake))
        continue;
      Expected<RunLog> Again = Sides.run(BeforeObject, Input,
                                         {.Fill = Fill,
                                          .SpoilsCleared = SpoilsCleared,
                                          .Repeats = true,
                                          .Patience = 2});
      if (!Again)
        return Again.takeError();
      erase_if(Suspects, [&](Suspect S) {
        return IsAtStake(S) && !repeats(Before, *Again, S);
      });
    }
    return Error::success();
  };

  if (Error E = RunAfter(Outside.NeverReturns ? 1 : 2))
    return E;
  if (Error E = KeepDefinite())
    return E;
  if (!Suspects.empty() &&
      After.Events[Suspects.front().Event].Is == RunEvent::TimeOut) {
    if (Error E = RunAfter(LastPatience))
      return E;
    if (Error E = KeepDefinite())
      return E;
  }
  if (!Suspects.empty())
    Result.Difference = describe(Suspects.front(), Before, After);
  return Result;
}

} // namespace regproof::execute
