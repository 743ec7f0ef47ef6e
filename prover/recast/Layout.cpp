#include "prover/recast/Layout.h"

using namespace llvm;

namespace regproof::prover {

bool isAligned(StackAddress At, uint64_t Alignment, const FrameRules &Stack,
               Realignment Rounded) {
  if (!At.IsRealigned)
    Rounded = {0, Stack.CallAlignment};
  return Alignment <= Rounded.Alignment &&
         (At.Offset - Rounded.Offset) % int64_t(Alignment) == 0;
}

namespace {
struct Extent {
  StackAddress Begin;
  uint64_t Size;

  int64_t end() const { return Begin.Offset + Size; }
  /// Realigning moves things down by an amount that is not known.
  bool liesBelow(const Extent &Other) const {
    return end() <= Other.Begin.Offset &&
           Begin.IsRealigned >= Other.Begin.IsRealigned;
  }
  bool isApartFrom(const Extent &Other) const {
    return !Size || !Other.Size || liesBelow(Other) || Other.liesBelow(*this);
  }
};
} // namespace

StringRef findFlaw(const FrameLayout &Layout, const Program &Before,
                   const Program &After, Realignment Rounded) {
  const FrameRules &Stack = *Before.Stack;
  // A prologue may align its own spills of vector registers.
  if (Rounded.Alignment > std::max<uint64_t>(Stack.MostAlignment, 64))
    return "the stack is realigned further than anything needs";
  SmallVector<Extent> Own, Fixed, Passed;
  for (auto [Object, At] : zip(Before.Frame, Layout.Locals)) {
    if (!Object.IsUsed)
      continue;
    if (Object.Kind)
      return "a stack object has no fixed size";
    if (!isAligned(At + Object.Skew, Object.Alignment, Stack, Rounded))
      return "a stack object is not aligned";
    Own.push_back({At, std::max<uint64_t>(Object.Size, 1)});
  }
  for (auto [Slot, At] : zip(After.Stack->Slots, Layout.Slots)) {
    // Where LLVM cannot realign the stack, its spills ask for no more.
    if (!isAligned(At, std::min<uint64_t>(Slot.Alignment, Stack.CallAlignment),
                   Stack, Rounded))
      return "a spill slot is not aligned";
    Own.push_back({At, Slot.Size});
  }
  for (auto [Area, At] : zip(Stack.Areas, Layout.Areas)) {
    if (Area.Offset && At != StackAddress{*Area.Offset})
      return "a fixed stack object has moved";
    // Nothing says which of the arguments needs how much.
    if (uint64_t Needed =
            std::min(Stack.MostAlignment, llvm::bit_floor(Area.Size));
        !Area.Offset && Needed > Stack.CallAlignment &&
        !isAligned(At, Needed, Stack, Rounded))
      return "an argument may not be aligned";
    (Area.Offset ? Fixed : Passed).push_back({At, Area.Size});
  }

  Extent Callers{{-int64_t(Stack.ReturnAddressSize)}, MaxFrame};
  for (const Extent &E : concat<Extent>(Own, Passed))
    if (E.Size > MaxFrame || E.Begin.Offset < -MaxFrame || E.Begin.Offset > 0 ||
        !E.liesBelow(Callers))
      return "a stack object lies outside the frame";
  std::ranges::sort(Own, {}, [](const Extent &E) { return E.Begin.Offset; });
  bool AreApart =
      all_of(zip(Own, ArrayRef(Own).drop_front(!Own.empty())), [](auto Two) {
        return std::get<0>(Two).liesBelow(std::get<1>(Two));
      });
  for (const Extent &Area : concat<Extent>(Fixed, Passed))
    AreApart &=
        all_of(Own, [&](const Extent &E) { return E.isApartFrom(Area); });
  for (const Extent &Area : Passed)
    AreApart &=
        all_of(Fixed, [&](const Extent &E) { return E.isApartFrom(Area); });
  return AreApart ? "" : "two stack objects overlap";
}

} // namespace regproof::prover
