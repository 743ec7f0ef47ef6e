#include "execute/steer/Aiming.h"

using namespace llvm;
using namespace regproof::oracle;
using namespace regproof::execute::addresses;

namespace regproof::execute {

/// How many steps apart two accesses may be, for a pass to have exchanged them.
constexpr size_t CollisionReach = 24;
/// How far from its pointer an access is taken to lie at most.
constexpr uint64_t LargestObject = 1 << 16;

static void put(RunInput &Input, AddressRange Source, uint64_t Value) {
  Input.write(Source.Begin,
              {reinterpret_cast<const uint8_t *>(&Value), Source.size()});
}

Aiming::Aiming(const Snapshot &Code, const Object &Built, const RunInput &Given,
               const RunLog &Log, std::mt19937_64 &Random)
    : Code(Code), Given(Given), Log(Log), Steps(Log.Trace.Steps),
      Slices(Code, Built, Log), Random(Random) {}

std::optional<size_t> Aiming::anyVisitTo(BlockId Block) {
  SmallVector<size_t> Visits = Slices.visitsTo(Block);
  if (Visits.empty())
    return std::nullopt;
  return Visits[Random() % Visits.size()];
}

/// An index below \p Size, the lower the likelier.
size_t Aiming::nearFront(size_t Size) {
  return Random() % 4 ? countr_zero(Random()) % Size : Random() % Size;
}

uint64_t Aiming::valueAt(AddressRange Source) const {
  std::array<uint8_t, 2 * sizeof(uint64_t)> Words;
  uint64_t First = alignDown(Source.Begin, Given.WordSize), Value = 0;
  Given.read(First, Words);
  memcpy(&Value, &Words[Source.Begin - First], Source.size());
  return Value;
}

bool Aiming::isFollowed(uint64_t Pointer) const {
  return Pointees.contains(Pointer) && any_of(Log.Touched, [&](uint64_t At) {
           return At - alignDown(Pointer, PageSize) < LargestObject;
         });
}

uint64_t Aiming::otherValue(AddressRange Source, const InputSlice &Slice) {
  if (Slice.Ways && Random() % 2)
    return Random() % Slice.Ways;
  uint64_t Old = valueAt(Source), Sign = 1ULL << (8 * Source.size() - 1);
  uint64_t Constant = Slice.Constants.empty()
                          ? 0
                          : Slice.Constants[nearFront(Slice.Constants.size())];
  uint64_t Step = Random() % 2 ? 1 : -1;
  const uint64_t Choices[] = {
      Constant, Constant, Constant, Constant, Constant + Step, Constant + Step,
      // For a big-endian field, whole or byte by byte.
      byteswap(Constant) >> (64 - 8 * Source.size()),
      Constant >> 8 * (Random() % 4), -Constant, Old ^ Constant,
      Random() % (1 + uint8_t(Constant)), !Old, Random() % 4, Random() % 64,
      Old + Step, Old ^ 1ULL << Random() % (8 * Source.size()),
      valueAt(Slice.Sources[nearFront(Slice.Sources.size())]) +
          Step * (Random() % 2),
      -1ULL,
      // An int in a word is extreme at its own width.
      (Random() % 2 ? Sign : std::min<uint64_t>(Sign, 1U << 31)) - Random() % 2,
      Given.generate({Random(), 0}, Source.Begin)};
  return Choices[Random() % std::size(Choices)];
}

std::optional<RunInput> Aiming::change(InputSlice Slice,
                                       unsigned PointersPercent) {
  // Most pointers in a slice only lead to the values that matter.
  if (Random() % 8)
    std::erase_if(Slice.Sources,
                  [&](AddressRange S) { return isFollowed(valueAt(S)); });
  if (Slice.Sources.empty())
    return std::nullopt;
  RunInput New = Given;
  do {
    AddressRange Source = Slice.Sources[nearFront(Slice.Sources.size())];
    bool IsPointer =
        Source.size() == Given.WordSize && Random() % 100 < PointersPercent;
    put(New, Source,
        IsPointer ? Given.generate({Random()}, Source.Begin)
                  : otherValue(Source, Slice));
  } while (Random() % 4 == 0);
  return New;
}

/// Keeps what was loaded before \p Step, and clears all other memory. That gets
/// a run through a loop over a large table.
RunInput Aiming::blankFrom(size_t Step) const {
  RunInput New = Given;
  New.Source.IsBlank = true;
  for (const TraceStep &S : Steps.take_front(Step))
    if (S.Mark && S.Mark->Loads && Pages::canHold(S.Address)) {
      AddressRange Word{S.Address, S.Address + Given.WordSize};
      put(New, Word, valueAt(Word));
    }
  return New;
}

std::optional<RunInput> Aiming::turn(BlockId Block) {
  std::optional<size_t> Visit = anyVisitTo(Block);
  if (!Visit)
    return std::nullopt;
  if (!Log.Events.back().isSeen() && Random() % 8 == 0)
    return blankFrom(Random() % (*Visit + 1));
  return change(Slices.ofBranch(*Visit), 15);
}

std::optional<RunInput> Aiming::rescue() {
  size_t Visit = Slices.visitAround(Steps.size() - 1);
  if (Steps[Visit].Is != TraceStep::Block)
    return std::nullopt;
  if (Random() % 8 == 0)
    return blankFrom(Random() % Steps.size());
  const TraceStep &Last = Steps.back();
  if (Last.Mark && !Pages::canHold(Last.Address) && Last.Mark->Instr != NoId &&
      Code.Instrs[Last.Mark->Instr].Parent == Steps[Visit].Number)
    return change(
        Slices.ofOperands(Visit, Last.Mark->Instr, /*WithLoaded=*/false), 50);
  // The branch that keeps a loop going is one of the last.
  while (Visit && Random() % 2)
    Visit = Slices.visitAround(Visit - 1);
  return change(Slices.ofBranch(Visit), 0);
}

std::optional<RunInput> Aiming::vary(InstrId Instr) {
  std::optional<size_t> Visit = anyVisitTo(Code.Instrs[Instr].Parent);
  return Visit
             ? change(Slices.ofOperands(*Visit, Instr, /*WithLoaded=*/true), 5)
             : std::nullopt;
}

/// Moves the pointer through which \p Access goes, so that it comes to \p To.
std::optional<RunInput> Aiming::redirect(const TraceStep &Access, uint64_t To) {
  size_t Visit = Slices.visitAround(&Access - Steps.begin());
  if (Code.Instrs[Access.Mark->Instr].Parent != Steps[Visit].Number)
    return std::nullopt;
  for (AddressRange Source :
       Slices.ofOperands(Visit, Access.Mark->Instr, /*WithLoaded=*/false)
           .Sources)
    if (uint64_t Pointer = valueAt(Source);
        Pointees.contains(Pointer) &&
        AbsoluteDifference(Pointer, Access.Address) < LargestObject) {
      Pointer += alignDown(To, Access.Mark->Alignment) - Access.Address;
      // The sides keep their spills and saved registers in other places there.
      if (Frames.contains(To) || Frames.contains(Pointer))
        break;
      RunInput New = Given;
      put(New, Source, Pointer);
      return New;
    }
  return std::nullopt;
}

std::optional<RunInput> Aiming::collide(InstrId Instr, AliasQuery MayAlias) {
  SmallVector<std::array<const TraceStep *, 2>> Pairs;
  for (auto [Index, Own] : enumerate(Steps))
    if (Own.Mark && Own.Mark->Instr == Instr)
      for (const TraceStep &Other :
           Steps.drop_front(Index - std::min(Index, CollisionReach))
               .take_front(2 * CollisionReach))
        if (Other.Is == TraceStep::Call
                ? Own.Mark->Loads && !Stack.contains(Own.Address)
                : Other.Mark && Other.Address != Own.Address &&
                      (Own.Mark->Stores || Other.Mark->Stores) &&
                      Other.Mark->Instr != NoId &&
                      MayAlias(Instr, Other.Mark->Instr))
          Pairs.push_back({&Own, &Other});
  if (Pairs.empty())
    return std::nullopt;
  auto [Moved, Fixed] = Pairs[Random() % Pairs.size()];
  if (Fixed->Is == TraceStep::Call) {
    RunInput New = Given;
    New.CalleesWrite = {Moved->Address};
    return New;
  }
  if (Random() % 2)
    std::swap(Moved, Fixed);
  return redirect(*Moved, Fixed->Address);
}

} // namespace regproof::execute
