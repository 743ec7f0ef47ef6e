#include "harness/draw/Tracks.h"
#include "oracle/snapshot/Printer.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace regproof::oracle;
using regproof::reports::Drawing;

namespace regproof::harness {

using Spans = std::vector<Drawing::Span>;

static uint64_t numberOf(Slot At) {
  return uint64_t(At.position()) * Drawing::SlotsPerLine + At.phase();
}

Spans spansOf(ArrayRef<ValueSegment> Live) {
  Spans All;
  for (const ValueSegment &Seg : Live)
    // Claimants differ in where they merge values, which is no disagreement.
    if (!All.empty() && All.back().End == numberOf(Seg.Begin) &&
        Seg.Begin.phase() == Slot::Base)
      All.back().End = numberOf(Seg.End);
    else
      All.push_back({numberOf(Seg.Begin), numberOf(Seg.End)});
  return All;
}

std::set<Reg> registersOf(const Snapshot &S) {
  std::set<Reg> All;
  for (const Operand &Op : S.Operands)
    if (Op.reg())
      All.insert(Op.reg());
  for (const Block &B : S.Blocks)
    for (const LiveIn &In : B.LiveIns)
      All.insert(In.Register);
  return All;
}

/// From the false claim along the witness's path to its read. Without a
/// witness, as far as the rule says, or else one line.
static Spans disputedSpans(const Snapshot &S, const Fault &F) {
  Slot From = F.About.From.value_or(
      F.Where.At ? Slot::at(S, F.Where.At.Parent, Slot::Register)
                 : Slot::blockBegin(S, F.Where.Block));
  Spans All;
  auto Add = [&](Slot Begin, Slot End) {
    if (Begin < End)
      All.push_back({numberOf(Begin), numberOf(End)});
  };
  if (F.About.To) {
    Add(From, *F.About.To);
  } else if (F.Shown) {
    const auto &[Read, Path] = *F.Shown;
    bool StartsAtClaim =
        blockAt(S, From) == Path.front() &&
        (F.About.From || Path.size() > 1 || Read != F.Where.At);
    for (auto [Index, B] : enumerate(Path)) {
      // A PHI reads at the end of its predecessor.
      bool Reads =
          Index + 1 == Path.size() && S.Instrs[Read.Parent].Is != Role::Phi;
      Add(!Index && StartsAtClaim ? From : Slot::blockBegin(S, B),
          Reads ? Slot::at(S, Read.Parent, Slot::Register)
                : Slot::blockEnd(S, B));
    }
  }
  if (All.empty())
    Add(From.with(Slot::Base), From.with(Slot::Gap));
  return All;
}

/// LiveVariables knows blocks and kills. Within a block that has a def, only a
/// kill can set it apart from the truth.
static Range asVariablesHaveIt(const Reference &Truth,
                               const VariableClaim &Claim) {
  const Snapshot &S = Truth.code();
  std::set<BlockId> Defining;
  for (const Mention &M : Truth.mentions(Claim.Register))
    if (M.Op->IsDef)
      Defining.insert(M.Block);
  Range Said;
  for (const ValueSegment &Seg : Truth.mainRange(Claim.Register))
    if (Defining.contains(blockAt(S, Seg.Begin)))
      Said.push_back(Seg);
  for (InstrId I : Claim.Kills) {
    Slot At = Slot::at(S, I, Slot::Register);
    if (BlockId B = S.Instrs[I].Parent; !Defining.contains(B))
      Said.push_back({Slot::blockBegin(S, B), At});
    for (ValueSegment &Seg : Said)
      if (Seg.Begin < At && At < Seg.End)
        Seg.End = At;
  }
  for (BlockId B : Claim.AliveBlocks)
    Said.push_back({Slot::blockBegin(S, B), Slot::blockEnd(S, B)});
  std::ranges::sort(Said, {}, &ValueSegment::Begin);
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

namespace {

struct TrackMaker {
  const Opinions &Of;
  const Snapshot &S;
  /// Empty if there is no fault.
  Disputed About;
  Spans Marked;
  Drawing &Into;

  /// Its main range, and then its lanes where anyone tells them apart.
  void addVirtual(Reg R);
  /// One track for each set of units that the code and everyone's ranges treat
  /// alike, if it overlaps \p Wanted.
  void addPhysical(const UnitSet &Wanted);

  Drawing::Track unitTrack(Unit U) const;
  void add(Drawing::Track T, bool IsDisputed) {
    if (IsDisputed)
      Into.Marks[T.Name] = Marked;
    Into.Tracks.push_back(std::move(T));
  }
};

} // namespace

void TrackMaker::addVirtual(Reg R) {
  Reference &Truth = Of.Truth;
  const std::pair<const char *, const Interval *> Claims[] = {
      {"llvm", intervalIn(Of.LLVM, R)}, {"engine", intervalIn(Of.Engine, R)}};

  std::string Name = printReg(S, R);
  Drawing::Track Main{Name, {{"oracle", spansOf(Truth.mainRange(R))}}};
  SmallVector<Lanes> Parts = Truth.splitByDefs(R, S.lanes(R));
  for (auto [Who, Claim] : Claims) {
    if (Claim)
      Main.Live[Who] = spansOf(Claim->Main);
    Parts = splitBy(Parts, Claim);
  }
  if (const VariableClaim *Claim = partition_point(
          Of.Variables, [&](const VariableClaim &V) { return V.Register < R; });
      Claim != Of.Variables.end() && Claim->Register == R)
    Main.Live["variables"] = spansOf(asVariablesHaveIt(Truth, *Claim));
  bool IsDisputed = About.Register == R;
  bool HasLanes = Parts.size() > 1;
  add(std::move(Main), IsDisputed && !(HasLanes && About.Part & S.lanes(R)));
  if (!HasLanes)
    return;

  std::ranges::sort(Parts, {}, &Lanes::mask);
  for (Lanes Part : Parts) {
    Drawing::Track Lane{
        printLanes(S, R, Part),
        {{"oracle", spansOf(Truth.solve(Truth.laneAccesses(R, Part)))}},
        {Name}};
    for (auto [Who, Claim] : Claims)
      if (Claim && !Claim->Subs.empty()) {
        const auto *Sub = find_if(
            Claim->Subs, [&](auto &Sub) { return bool(Sub.Covers & Part); });
        Lane.Live[Who] =
            Sub == Claim->Subs.end() ? Spans() : spansOf(Sub->Segments);
      }
    add(std::move(Lane), IsDisputed && About.Part & Part);
  }
}

Drawing::Track TrackMaker::unitTrack(Unit U) const {
  Drawing::Track Track{
      "", {{"oracle", spansOf(Of.Truth.solve(Of.Truth.unitAccesses(U)))}}};
  for (auto [Who, Claim] : {std::pair("llvm", Of.LLVM), {"engine", Of.Engine}})
    if (Claim)
      for (const UnitRange &Claimed : Claim->Units)
        if (Claimed.Id == U)
          Track.Live[Who] = spansOf(Claimed.Segments);
  return Track;
}

void TrackMaker::addPhysical(const UnitSet &Wanted) {
  std::set<Reg> Named = registersOf(S);
  std::erase_if(Named, std::mem_fn(&Reg::isVirtual));
  std::map<std::vector<Reg>, UnitSet> ByHolders;
  (S.Machine->AllUnits - S.Reserved).forEach([&](Unit U) {
    std::vector<Reg> Holders;
    copy_if(Named, std::back_inserter(Holders),
            [&](Reg R) { return S.Machine->units(R).contains(U); });
    if (!Holders.empty() || Wanted.contains(U))
      ByHolders[Holders].insert(U);
  });

  for (const auto &[Holders, Units] : ByHolders) {
    if ((Units & Wanted).empty())
      continue;
    std::vector<std::pair<UnitSet, Drawing::Track>> Alike;
    Units.forEach([&](Unit U) {
      Drawing::Track Track = unitTrack(U);
      auto Same = find_if(
          Alike, [&](auto &Other) { return Other.second.Live == Track.Live; });
      if (Same == Alike.end())
        Same = Alike.emplace(Same, UnitSet(), std::move(Track));
      Same->first.insert(U);
    });
    for (auto &[Members, Track] : Alike) {
      Track.Name = printUnits(S, Members);
      for (Reg R : Holders) {
        Track.Registers.push_back(printReg(S, R));
        if (S.Machine->units(R) == Members)
          Track.Name = Track.Registers.back();
      }
      add(std::move(Track), !(Members & About.Units).empty());
    }
  }
}

void addTracks(const Opinions &Of, std::set<Reg> Registers, const Fault *Broken,
               Drawing &Into) {
  const Snapshot &S = Of.Truth.code();
  TrackMaker Maker{Of, S, Broken ? Broken->About : Disputed(),
                   Broken ? disputedSpans(S, *Broken) : Spans(), Into};
  Registers.insert(Maker.About.Register);
  UnitSet Units = Maker.About.Units;
  for (Reg R : Registers)
    if (R.isVirtual())
      Maker.addVirtual(R);
    else if (R && S.TracksLiveness)
      Units |= S.Machine->units(R);
  Maker.addPhysical(Units);
}

} // namespace regproof::harness
