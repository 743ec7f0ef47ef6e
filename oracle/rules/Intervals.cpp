// Live ranges and their value numbers.
//
// Merged values may be placed in more than one right way, so value numbers are
// not compared with a reference. Three local rules make them right by induction
// along every path: each def begins its own value, the value changes nowhere
// else within a block, and a block is entered with a value merged at its label
// or with the one value that all its predecessors leave.

#include "oracle/rules/Rules.h"
#include "oracle/snapshot/Printer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace regproof::oracle {

constexpr Rule Malformed{FaultKind::Interval, "range-malformed"};
constexpr Rule TooShort{FaultKind::Interval, "range-too-short"};
constexpr Rule WrongValue{FaultKind::Interval, "range-wrong-value"};
constexpr Rule ValueWithoutDef{FaultKind::Interval, "range-value-without-def"};
constexpr Rule TooLong{FaultKind::Interval, "range-too-long", true};
constexpr Rule LaneDropped{FaultKind::Interval, "range-drops-lane", true};
constexpr Rule NoDeadUnitDef{FaultKind::Interval, "unit-lacks-dead-def", true};

namespace {

/// Compares one claimed range with the truth.
struct RangeJudge {
  const Snapshot &S;
  const Claimant &Of;
  FaultList &Faults;
  ArrayRef<ValueSegment> Claim;
  ArrayRef<ValueSegment> Truth;
  /// A register or some of its lanes, or else a unit.
  Reg Register;
  Lanes Part;
  std::optional<Unit> OfUnit;
  /// Called only to describe a fault.
  function_ref<std::string()> Name;
  function_ref<Accesses()> AllAccesses;
  const Rule *MissingDeadDef = &TooShort;
  const Rule *Short = &TooShort;

  /// Reports the first error, or else the first imprecision.
  bool judge() const {
    return isWellFormed() && coversTruth() && valuesHaveDefs() && isNoLonger();
  }

  bool isWellFormed() const;
  bool coversTruth() const;
  bool entersWithRightValue(Slot Label, Slot Def) const;
  bool valuesHaveDefs() const;
  bool isNoLonger() const;

  /// Always false.
  bool fail(const Rule &Broken, Slot At, StringRef Problem,
            std::optional<Slot> Until = std::nullopt) const;
};

} // namespace

bool RangeJudge::fail(const Rule &Broken, Slot At, StringRef Problem,
                      std::optional<Slot> Until) const {
  Faults.add(
      Broken,
      [&] {
        BlockId B = blockAt(S, At);
        Accesses All = AllAccesses();
        Fault F{formatv("{0}'s {1} {2}", Of.Name, Name(), Problem),
                {{instrAt(S, At)}, B},
                {Register, Part, {}, At, Until}};
        if (OfUnit)
          F.About.Units.insert(*OfUnit);
        for (const Access &A : All)
          if (A.At.position() == At.position() && A.Block == B && A.Source &&
              (F.Where.At.Index == NoId || A.At == At))
            F.Where.At = A.Source;
        if (&Broken == Short || &Broken == &WrongValue)
          F.Shown = findRead(S, All, B, At);
        return F;
      },
      Of);
  return false;
}

bool RangeJudge::isWellFormed() const {
  Slot Previous;
  for (const ValueSegment &Seg : Claim) {
    if (Seg.Begin < Previous)
      return fail(Malformed, Seg.Begin, "holds two values at once here");
    if (Seg.End < Seg.Begin)
      return fail(Malformed, Seg.End, "has a segment that runs backwards");
    if (Seg.End.phase() == Slot::Gap)
      return fail(Malformed, Seg.End,
                  "ends at an instruction, just after this, that was erased");
    if (Seg.End.phase() == Slot::Dead &&
        Seg.End.position() != Seg.Begin.position())
      return fail(Malformed, Seg.End,
                  "ends like a dead def, but began earlier");
    Previous = Seg.End;
  }
  return true;
}

bool RangeJudge::coversTruth() const {
  const ValueSegment *Held = Claim.begin();
  for (const ValueSegment &Live : Truth) {
    while (Held != Claim.end() && Held->End <= Live.Begin)
      ++Held;
    auto Resumes = [&](const ValueSegment *Next) {
      return Next == Claim.end() ? Live.End : std::min(Live.End, Next->Begin);
    };
    bool IsLabel = Live.Begin.phase() == Slot::Base;
    if (Held == Claim.end() || Held->Begin > Live.Begin) {
      if (Live.End != Live.Begin.with(Slot::Dead))
        return fail(*Short, Live.Begin,
                    IsLabel ? "does not enter this block, where it is live"
                            : "lacks the value that this def gives it",
                    Resumes(Held));
      fail(*MissingDeadDef, Live.Begin, "lacks this def, which nothing reads");
      continue;
    }

    if (IsLabel && !entersWithRightValue(Live.Begin, Held->Def))
      return fail(WrongValue, Live.Begin,
                  "enters this block with another value than a predecessor "
                  "leaves");
    if (!IsLabel && Held->Def != Live.Begin)
      return fail(WrongValue, Live.Begin, "starts no new value at this def");

    for (; Held->End < Live.End; ++Held) {
      const ValueSegment *Next = Held + 1;
      if (Next == Claim.end() || Next->Begin != Held->End)
        return fail(*Short, Held->End, "ends here, but the value is read later",
                    Resumes(Next));
      if (Next->Def != Held->Def)
        return fail(WrongValue, Held->End,
                    "changes its value here, where nothing writes it");
    }
  }
  return true;
}

bool RangeJudge::entersWithRightValue(Slot Label, Slot Def) const {
  return Def == Label ||
         all_of(S.Blocks[blockAt(S, Label)].Preds, [&](BlockId Pred) {
           Slot End = Slot::blockEnd(S, Pred);
           const ValueSegment *Left = segmentBefore(Claim, End);
           // A value that does not leave is the predecessor's fault.
           return !Left || Left->Def == Def || !segmentBefore(Truth, End);
         });
}

bool RangeJudge::valuesHaveDefs() const {
  for (const ValueSegment &Seg : Claim) {
    if (Seg.Def.phase() == Slot::Base && instrAt(S, Seg.Def) == NoId)
      continue;
    const ValueSegment *Live = segmentAt(Truth, Seg.Def);
    if (!Live || Live->Begin != Seg.Def)
      return fail(ValueWithoutDef, Seg.Def,
                  Seg.Def.phase() == Slot::Gap
                      ? "has a value whose def, just after this, was erased"
                      : "has a value defined here, where nothing writes it");
  }
  return true;
}

bool RangeJudge::isNoLonger() const {
  const ValueSegment *Live = Truth.begin();
  for (const ValueSegment &Seg : Claim)
    for (Slot At = Seg.Begin; At < Seg.End; At = Live->End) {
      while (Live != Truth.end() && Live->End <= At)
        ++Live;
      if (Live == Truth.end() || Live->Begin > At)
        return fail(TooLong, At, "goes on from here, where it is not live",
                    Live == Truth.end() ? Seg.End
                                        : std::min(Seg.End, Live->Begin));
    }
  return true;
}

static bool isSpill(const Snapshot &S, const Access &A) {
  return A.Does == Access::Read && S.Instrs[A.Source.Parent].IsSpill;
}

/// \p All without the spills and the reads that name none of \p Defined, if
/// some other sub-range of \p Claim serves them too.
static Accesses withoutExcusedReads(const Snapshot &S, Accesses All,
                                    const Interval &Claim, const SubRange &Sub,
                                    Lanes Defined) {
  erase_if(All, [&](const Access &A) {
    Lanes Read = S.lanes(S.operands(A.Source.Parent)[A.Source.Index]);
    return A.Does == Access::Read && (!(Read & Defined) || isSpill(S, A)) &&
           any_of(Claim.Subs, [&](const SubRange &Other) {
             return &Other != &Sub && Other.Covers & Read &&
                    segmentBefore(Other.Segments, A.At);
           });
  });
  return All;
}

static void judgeSubRange(Reference &Truth, const Interval &Claim,
                          const SubRange &Sub, const Claimant &Of,
                          FaultList &Faults) {
  const Snapshot &S = Truth.code();
  Reg R = Claim.Register;
  Lanes Excused = R.virtualIndex() < Of.OnceUndefined.size()
                      ? Of.OnceUndefined[R.virtualIndex()]
                      : Lanes();
  SmallVector<Lanes> Parts = Truth.splitByDefs(R, Sub.Covers);
  for (Lanes Part : Parts) {
    Accesses All = Truth.laneAccesses(R, Part);
    auto Name = [&] { return "sub-range of " + printLanes(S, R, Part); };
    auto AllAccesses = [&] { return All; };
    Range Live = Truth.solve(All);
    RangeJudge J{S, Of,   Faults, Sub.Segments, Live,
                 R, Part, {},     Name,         AllAccesses};
    bool MayDrop =
        Part & Excused || (!Of.MustBeExact && any_of(All, [&](const Access &A) {
          return isSpill(S, A);
        }));
    if (MayDrop)
      J.Short = J.MissingDeadDef = &LaneDropped;
    // Where a def writes only part of it, each part has values of its own.
    if (Parts.size() == 1 ? J.judge() : J.isWellFormed() && J.coversTruth())
      continue;
    if (!MayDrop)
      return;

    // A read must still find a lane that was always defined, and one that it
    // needs for want of any other.
    All = withoutExcusedReads(S, All, Claim, Sub, Part & ~Excused);
    Live = Truth.solve(All);
    J.Truth = Live;
    J.Short = &TooShort;
    J.coversTruth();
  }
}

static void judgeInterval(Reference &Truth, const Interval &Claim,
                          const Claimant &Of, FaultList &Faults) {
  const Snapshot &S = Truth.code();
  Reg R = Claim.Register;
  auto Name = [&] { return "interval of " + printReg(S, R); };
  auto All = [&] { return Truth.mainAccesses(R); };
  RangeJudge Main{S, Of, Faults, Claim.Main, Truth.mainRange(R),
                  R, {}, {},     Name,       All};
  Main.judge();
  if (Claim.Subs.empty())
    return;

  Lanes Left = S.lanes(R);
  for (const SubRange &Sub : Claim.Subs) {
    if (Sub.Covers & S.lanes(R) & ~Left)
      Main.fail(Malformed, Truth.mentions(R).front().At,
                "has two sub-ranges for one lane");
    Left &= ~Sub.Covers;
    judgeSubRange(Truth, Claim, Sub, Of, Faults);
  }
  // Lanes without a sub-range are claimed never to be live.
  if (Left)
    judgeSubRange(Truth, Claim, {Left}, Of, Faults);
}

void judgeIntervals(Reference &Truth, const IntervalClaim &Claim,
                    const Claimant &Of, FaultList &Faults) {
  const Snapshot &S = Truth.code();
  // An interval whose register has no operand left can mislead nothing.
  auto Next = Claim.Intervals.begin();
  for (Reg R : Truth.registers()) {
    while (Next != Claim.Intervals.end() && Next->Register < R)
      ++Next;
    if (Next != Claim.Intervals.end() && Next->Register == R)
      judgeInterval(Truth, *Next, Of, Faults);
    else
      judgeInterval(Truth, {R}, Of, Faults);
  }

  for (const UnitRange &Claimed : Claim.Units) {
    Reg Root = S.Machine->UnitRoots[index(Claimed.Id)];
    if (!Root || S.Reserved.contains(Claimed.Id))
      continue;
    ArrayRef<Access> All = Truth.unitAccesses(Claimed.Id);
    auto Name = [&] { return "range of the unit " + printReg(S, Root); };
    RangeJudge{S,
               Of,
               Faults,
               Claimed.Segments,
               Truth.solve(All),
               {},
               {},
               Claimed.Id,
               Name,
               [&] { return Accesses(All); },
               &NoDeadUnitDef}
        .judge();
  }
}

} // namespace regproof::oracle
