#include "harness/draw/Tracks.h"
#include "oracle/liveness/LiveSets.h"
#include "oracle/snapshot/Printer.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace regproof::oracle;
using regproof::reports::Drawing;

namespace regproof::harness {

static std::vector<Drawing::Span> spansOf(ArrayRef<ValueSegment> Live) {
  auto Number = [](Slot At) {
    return At.position() * Drawing::SlotsPerLine + At.phase();
  };
  std::vector<Drawing::Span> Spans;
  for (const ValueSegment &Seg : Live)
    // Claimants differ in where they merge values, which is no disagreement.
    if (!Spans.empty() && Spans.back().End == Number(Seg.Begin) &&
        Seg.Begin.phase() == Slot::Base)
      Spans.back().End = Number(Seg.End);
    else
      Spans.push_back({Number(Seg.Begin), Number(Seg.End)});
  return Spans;
}

/// \p Truth, cut short wherever a flag or a live-in list denies it. A missing
/// flag claims nothing, so nothing is made longer.
static Range asFlagsHaveIt(const Snapshot &S, ArrayRef<ValueSegment> Truth,
                           ArrayRef<Access> All,
                           function_ref<bool(BlockId)> IsListed) {
  Range Said;
  for (ValueSegment Seg : Truth) {
    if (Seg.Begin.phase() == Slot::Base && !IsListed(blockAt(S, Seg.Begin)))
      continue;
    for (const Access &A : make_range(
             partition_point(All, [&](auto &A) { return A.At < Seg.Begin; }),
             All.end())) {
      if (A.At >= Seg.End)
        break;
      if (!A.Source || A.Source.Index == NoId)
        continue;
      const Operand &Op = S.operands(A.Source.Parent)[A.Source.Index];
      if (A.Does == Access::Read ? Op.IsKill && A.At > Seg.Begin
                                 : Op.IsDead && A.At == Seg.Begin)
        Seg.End = Op.IsDef ? A.At.with(Slot::Dead) : A.At;
    }
    Said.push_back(Seg);
  }
  return Said;
}

static const Interval *intervalIn(const IntervalClaim *Claim, Reg R) {
  if (!Claim)
    return nullptr;
  auto It = partition_point(Claim->Intervals,
                            [&](auto &I) { return I.Register < R; });
  return It != Claim->Intervals.end() && It->Register == R ? &*It : nullptr;
}

static SmallVector<Lanes> splitBy(ArrayRef<Lanes> Parts,
                                  const Interval *Claim) {
  SmallVector<Lanes> Finer(Parts);
  for (const SubRange &Sub :
       Claim ? ArrayRef(Claim->Subs) : ArrayRef<SubRange>())
    for (size_t Index : seq(Finer.size()))
      if (Lanes Rest = Finer[Index] & ~Sub.Covers;
          Rest && Rest != Finer[Index]) {
        Finer[Index] &= Sub.Covers;
        Finer.push_back(Rest);
      }
  return Finer;
}

void addVirtRegTracks(const Scene &What, Reg R, Tracks &Into) {
  Reference &Truth = What.After;
  const Snapshot &S = Truth.code();
  const std::pair<const char *, const Interval *> Claims[] = {
      {"llvm", intervalIn(What.LLVM, R)},
      {"engine", intervalIn(What.Engine, R)}};

  Drawing::Track Main{printReg(S, R),
                      {{"oracle", spansOf(Truth.mainRange(R))}}};
  SmallVector<Lanes> Parts = Truth.splitByDefs(R, S.lanes(R));
  for (auto [Who, Claim] : Claims) {
    if (Claim)
      Main.Live[Who] = spansOf(Claim->Main);
    Parts = splitBy(Parts, Claim);
  }
  auto Flags =
      spansOf(asFlagsHaveIt(S, Truth.mainRange(R), Truth.mainAccesses(R),
                            [](BlockId) { return true; }));
  if (!Main.Live.contains("llvm") || Flags != Main.Live["oracle"])
    Main.Live["flags"] = std::move(Flags);
  Into.push_back(std::move(Main));
  if (Parts.size() == 1)
    return;

  sort(Parts, [](Lanes A, Lanes B) { return A.mask() < B.mask(); });
  for (Lanes Part : Parts) {
    Drawing::Track Lane{
        printLanes(S, R, Part),
        {{"oracle", spansOf(Truth.solve(Truth.laneAccesses(R, Part)))}}};
    for (auto [Who, Claim] : Claims)
      if (Claim && !Claim->Subs.empty()) {
        const auto *Sub = find_if(
            Claim->Subs, [&](auto &Sub) { return bool(Sub.Covers & Part); });
        Lane.Live[Who] =
            Sub == Claim->Subs.end() ? spansOf({}) : spansOf(Sub->Segments);
      }
    Into.push_back(std::move(Lane));
  }
}

static Drawing::Track unitTrack(const Scene &What, Unit U) {
  const Snapshot &S = What.After.code();
  ArrayRef<Access> All = What.After.unitAccesses(U);
  Range Live = What.After.solve(All);
  Drawing::Track Track{"", {{"oracle", spansOf(Live)}}};
  Track.Live["flags"] = spansOf(asFlagsHaveIt(
      S, Live, All, [&](BlockId B) { return listedUnits(S, B).contains(U); }));
  for (auto [Who, Claim] :
       {std::pair("llvm", What.LLVM), {"engine", What.Engine}})
    if (Claim)
      for (const UnitRange &Claimed : Claim->Units)
        if (Claimed.Id == U)
          Track.Live[Who] = spansOf(Claimed.Segments);
  return Track;
}

void addUnitTracks(const Scene &What, Reg R, const UnitSet &Drawn,
                   Tracks &Into) {
  const Snapshot &S = What.After.code();
  std::vector<std::pair<UnitSet, Drawing::Track>> Alike;
  (S.Machine->units(R) - Drawn - S.Reserved).forEach([&](Unit U) {
    Drawing::Track Track = unitTrack(What, U);
    auto Same = find_if(
        Alike, [&](auto &Other) { return Other.second.Live == Track.Live; });
    if (Same == Alike.end())
      Same = Alike.emplace(Same, UnitSet(), std::move(Track));
    Same->first.insert(U);
  });
  for (auto &[Members, Track] : Alike) {
    Track.Name = Members == S.Machine->units(R) ? printReg(S, R)
                                                : printUnits(S, Members);
    Into.push_back(std::move(Track));
  }
}

} // namespace regproof::harness
