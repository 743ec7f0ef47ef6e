#include "reports/Bugs.h"
#include <gtest/gtest.h>

using namespace llvm;

namespace regproof::reports {
namespace {

using Names = std::vector<std::string>;

/// Has \p Name as its fingerprint and as its test.
Finding shows(const char *Bug, const char *Name, unsigned Rank = 2) {
  Finding F;
  F.Bug = Bug;
  F.Fingerprint = F.Reproducer = Name;
  F.Rank = Rank;
  return F;
}

Names kept(std::vector<Finding> Findings, const KnownFaults &Known = {},
           const Report &Earlier = {}) {
  Report Now{.Findings = std::move(Findings)};
  keepOneFindingPerBug(Now, Known, Earlier);
  Names Left;
  for (const Finding &F : Now.Findings)
    Left.push_back(F.Fingerprint);
  return Left;
}

TEST(Bugs, JoinOnlyFindingsOfOneBug) {
  EXPECT_EQ(kept({shows("a", "1"), shows("b", "2"), shows("a", "3"),
                  shows("", "4"), shows("", "5")}),
            Names({"1", "2", "4", "5"}));
}

TEST(Bugs, LoseNoTest) {
  Report Now{.Findings = {shows("a", "1"), shows("a", "2", 1)}};
  Now.Findings[0].Variants = {"3"};
  keepOneFindingPerBug(Now, {}, {});
  ASSERT_EQ(Now.Findings.size(), 1u);
  EXPECT_EQ(Now.Findings[0].Reproducer, "2");
  EXPECT_EQ(Now.Findings[0].Variants, Names({"1", "3"}));
}

TEST(Bugs, AreNewAgainOnlyWithAHigherRank) {
  Finding First = shows("a", "1"), Second = shows("a", "2");
  EXPECT_EQ(kept({First, Second}, {{"2", "known"}}), Names{"2"});
  EXPECT_EQ(kept({First, Second}, {}, {.Findings = {Second}}), Names{"2"});
  EXPECT_EQ(kept({shows("a", "1", 1), Second}, {{"2", "known"}}), Names{"1"});
}

} // namespace
} // namespace regproof::reports
