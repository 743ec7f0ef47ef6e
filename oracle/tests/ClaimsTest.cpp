#include "oracle/rules/Rules.h"
#include "oracle/tests/Builder.h"
#include "llvm/ADT/StringExtras.h"
#include <gtest/gtest.h>

using namespace llvm;

namespace regproof::oracle {
namespace {

std::string summarize(FaultList &Faults) {
  SmallVector<std::string> Names;
  for (const Fault &F : Faults.take())
    Names.push_back((F.isError() ? "" : "warning ") +
                    std::string(F.Broken->Name));
  return join(Names, ", ");
}

/// %0 is defined in block 0, again in block 1, passes block 2, and is read in
/// block 3, where the two values meet.
class Diamond : public testing::Test {
protected:
  Snapshot S = SnapshotBuilder(1)
                   .block({1, 2})
                   .instr(def(0))
                   .block(3)
                   .instr(def(0))
                   .block(3)
                   .instr({})
                   .block()
                   .instr(use(0))
                   .instr({})
                   .finish();

  Slot at(InstrId I) const { return Slot::at(S, I, Slot::Register); }
  Slot label(BlockId B) const { return Slot::blockBegin(S, B); }

  Range Claim{{at(0), label(1), at(0)},
              {at(1), label(2), at(1)},
              {label(2), label(3), at(0)},
              {label(3), at(3), label(3)}};

  std::string judge(const Claimant &Of = {"LLVM"}) {
    Reference Truth(S);
    FaultList Faults;
    judgeIntervals(Truth, {{{Reg::virtualReg(0), Claim}}}, Of, Faults);
    return summarize(Faults);
  }

  std::string judge(VariableClaim Variable) {
    Reference Truth(S);
    FaultList Faults;
    Variable.Register = Reg::virtualReg(0);
    judgeVariables(Truth, Variable, Faults);
    return summarize(Faults);
  }
};

TEST_F(Diamond, RightInterval) { EXPECT_EQ(judge(), ""); }

TEST_F(Diamond, NeedlessMergeIsRight) {
  Claim[2].Def = label(2);
  EXPECT_EQ(judge(), "");
}

TEST_F(Diamond, HoleInTheMiddle) {
  Claim[2].End = at(2);
  EXPECT_EQ(judge(), "range-too-short");
}

TEST_F(Diamond, MissingInterval) {
  Claim.clear();
  EXPECT_EQ(judge(), "range-too-short");
}

TEST_F(Diamond, MissingMerge) {
  Claim[3].Def = at(0);
  EXPECT_EQ(judge(), "range-wrong-value");
}

TEST_F(Diamond, ValueFromTheOtherArm) {
  Claim[2].Def = at(1);
  EXPECT_EQ(judge(), "range-wrong-value");
}

TEST_F(Diamond, DefThatKeepsTheOldValue) {
  Claim[1] = {label(1), label(2), at(0)};
  EXPECT_EQ(judge(), "range-wrong-value");
}

TEST_F(Diamond, ValueWithoutDef) {
  Claim.push_back({at(4), at(4).with(Slot::Dead), at(4)});
  EXPECT_EQ(judge(), "range-value-without-def");
}

TEST_F(Diamond, Overlap) {
  Claim[0].End = at(1).with(Slot::Dead);
  EXPECT_EQ(judge(), "range-malformed");
}

TEST_F(Diamond, TooLongIsAnErrorOnlyForAnExactClaimant) {
  Claim[3].End = at(4);
  EXPECT_EQ(judge(), "warning range-too-long");
  EXPECT_EQ(judge(Claimant{"exact", true}), "range-too-long");
}

TEST_F(Diamond, Variables) {
  EXPECT_EQ(judge({.AliveBlocks = {2}, .Kills = {3}}), "");
  EXPECT_EQ(judge({.AliveBlocks = {}, .Kills = {3}}), "variable-lacks-block");
  EXPECT_EQ(judge({.AliveBlocks = {1, 2}, .Kills = {3}}),
            "variable-stale-block");
  EXPECT_EQ(judge({.AliveBlocks = {2}, .Kills = {}}), "variable-lacks-kill");
  EXPECT_EQ(judge({.AliveBlocks = {2}, .Kills = {2, 3}}),
            "variable-early-kill");
}

/// All of %0 is defined, then lane a again, and then \p SubReg is read. The
/// claim lets lane b die at its def.
std::string judgeDroppedLane(uint16_t SubReg, Lanes OnceUndefined) {
  Snapshot S = SnapshotBuilder(1)
                   .block()
                   .instr(def(0))
                   .instr(def(0, 1))
                   .instr(use(0, SubReg))
                   .finish();
  Reference Truth(S);
  Reg R = Reg::virtualReg(0);
  Interval Claim{R, Range(Truth.mainRange(R))};
  for (Lanes L : {Lanes(1), Lanes(2), Lanes(4)})
    Claim.Subs.push_back({L, Truth.solve(Truth.laneAccesses(R, L))});
  ValueSegment &Dropped = Claim.Subs[1].Segments.front();
  Dropped.End = Dropped.Begin.with(Slot::Dead);

  FaultList Faults;
  judgeIntervals(Truth, {{Claim}}, {"LLVM", false, OnceUndefined}, Faults);
  return summarize(Faults);
}

TEST(SubRanges, LaneOfAWholeReadMayBeDroppedOnlyIfItMayBeUndefined) {
  EXPECT_EQ(judgeDroppedLane(0, Lanes()), "range-too-short");
  EXPECT_EQ(judgeDroppedLane(0, Lanes(5)), "range-too-short");
  EXPECT_EQ(judgeDroppedLane(0, Lanes(2)), "warning range-drops-lane");
}

TEST(SubRanges, LaneThatIsReadAloneIsNeverDropped) {
  EXPECT_EQ(judgeDroppedLane(2, Lanes(2)),
            "warning range-drops-lane, range-too-short");
}

TEST(SubRanges, UndefinedLanesAreThoseThatAreRead) {
  auto Undefined = [](uint16_t SubReg) {
    Snapshot S = SnapshotBuilder(1)
                     .block()
                     .instr(def(0, 1, true))
                     .instr(use(0, SubReg))
                     .finish();
    return Reference(S).lanesLeftUndefined(Reg::virtualReg(0));
  };
  EXPECT_EQ(Undefined(1), Lanes());
  EXPECT_EQ(Undefined(0), Lanes(6));
}

TEST(VirtRegs, OnlySelectionMayLeaveARegisterWithoutAnyDef) {
  auto Judge = [](Snapshot S, bool IsSelecting) {
    S.IsSelecting = IsSelecting;
    Reference Truth(S);
    FaultList Faults;
    judgeVirtRegs(Truth, Faults);
    return summarize(Faults);
  };
  Snapshot Never = SnapshotBuilder(1).block().instr(use(0)).finish();
  Snapshot Late =
      SnapshotBuilder(1).block().instr(use(0)).instr(def(0)).finish();
  EXPECT_EQ(Judge(Never, true), "");
  EXPECT_EQ(Judge(Never, false), "virtual-no-def");
  EXPECT_EQ(Judge(Late, true), "virtual-no-def");
}

TEST(LiveSets, MissingUnitIsAnErrorAndExtraUnitAWarning) {
  Snapshot S = SnapshotBuilder(0).block().instr({}).finish();
  LiveSetClaim Empty{{UnitSet()}, {UnitSet()}}, Holding = Empty;
  Holding.Before[0].insert(Unit(0));
  FaultList Faults;
  judgeLiveSets(S, Holding, Holding, {"LLVM"}, Faults);
  EXPECT_EQ(summarize(Faults), "");
  judgeLiveSets(S, Holding, Empty, {"LLVM"}, Faults);
  EXPECT_EQ(summarize(Faults), "set-lacks-register");
  judgeLiveSets(S, Empty, Holding, {"LLVM"}, Faults);
  EXPECT_EQ(summarize(Faults), "warning set-adds-register");
}

} // namespace
} // namespace regproof::oracle
