#include "fuzz/campaign/Timetable.h"
#include "llvm/ADT/StringExtras.h"
#include <gtest/gtest.h>

using namespace llvm;

namespace regproof::fuzz {
namespace {

constexpr Aim Aims[] = {Aim::Coalesce, Aim::Coalesce, Aim::Lower, Aim::Late,
                        Aim::IR};

class Timed : public testing::TestWithParam<double> {};

/// One worker, whose slices each find five new sorts of error.
TEST_P(Timed, KeepsToTheTimeAndTheShares) {
  double Seconds = GetParam(), Now = 0;
  Timetable Plan(Aims, Seconds, /*Runs=*/0, /*Jobs=*/1);
  std::vector<std::string> Candidates;
  std::map<Aim, double> Spent;
  for (double Took = 0;; Now += Took) {
    if (Plan.nextCandidate(Candidates, Now, /*HasFinding=*/true)) {
      Plan.finishCandidate(Took = 0.7);
      continue;
    }
    std::optional<SliceOrder> Order = Plan.nextSlice(Now);
    if (!Order)
      break;
    Spent[Order->At] += Took = Order->Seconds;
    Plan.finishSlice(*Order, Took, /*Cases=*/1);
    for (unsigned Found = 0; Found != 5; ++Found)
      Candidates.push_back(utostr(Candidates.size()) + ".0.mir");
  }
  EXPECT_NEAR(Now, Seconds, Seconds / 10);
  EXPECT_LE(Plan.secondsReducing(), Seconds / 5);
  EXPECT_GT(Plan.secondsReducing(), Seconds / 20);
  double Fuzzed = Now - Plan.secondsReducing();
  for (Aim At : Aims)
    EXPECT_NEAR(Spent[At] / Fuzzed, count(Aims, At) / 5.0, 0.07)
        << name(At).str();
}

INSTANTIATE_TEST_SUITE_P(Seconds, Timed, testing::Values(5, 20, 60, 1200));

TEST(Timetable, GoesOnWithAnAimThatEndedEarly) {
  Timetable Plan(Aim::Late, 60, /*Runs=*/1000, 1);
  Plan.finishSlice(*Plan.nextSlice(0), 1, /*Cases=*/300);
  std::optional<SliceOrder> Rest = Plan.nextSlice(1);
  ASSERT_TRUE(Rest);
  EXPECT_EQ(Rest->Cases, 700U);
  Plan.finishSlice(*Rest, 1, 700);
  EXPECT_FALSE(Plan.nextSlice(2));
}

TEST(Timetable, ReducesWhatIsNewFirst) {
  Timetable Plan(Aim::Late, 600, 0, 1);
  std::vector<std::string> Waiting{"again-a.1.mir", "b.1.mir", "b.2.mir",
                                   "irc.1.ll", "wrong-d.1.mir"};
  for (StringRef Next :
       {"irc.1.ll", "wrong-d.1.mir", "b.1.mir", "b.2.mir", "again-a.1.mir"}) {
    EXPECT_EQ(Plan.nextCandidate(Waiting, 0, true), Next.str());
    Plan.finishCandidate(0.1);
  }
}

TEST(Timetable, ReducesWhatNoTargetHasShownFirst) {
  Timetable Plan(Aim::Late, 600, 0, 1, /*Filed=*/{"a"});
  std::vector<std::string> Waiting{"a.1.mir", "b.1.mir"};
  EXPECT_EQ(Plan.nextCandidate(Waiting, 0, true), "b.1.mir");
}

TEST(Timetable, LeavesNoErrorUnreportedForWantOfTime) {
  Timetable Plan(Aim::Late, 1, 0, 1);
  Plan.finishSlice(*Plan.nextSlice(0), 1, 1);
  std::string Candidate = "a.1.mir";
  EXPECT_FALSE(Plan.nextCandidate(Candidate, 1, /*HasFinding=*/true));
  EXPECT_TRUE(Plan.nextCandidate(Candidate, 1, /*HasFinding=*/false));
}

} // namespace
} // namespace regproof::fuzz
