#include "reports/Compare.h"
#include "reports/Fingerprint.h"
#include <gtest/gtest.h>

using namespace llvm;

namespace regproof::reports {
namespace {

/// A miscompile of `f` by `greedy`.
Finding fault(const char *File, const char *Digest = "code",
              const char *Cause = "RET") {
  Finding F{.Is = Kind::Miscompile,
            .Pass = "greedy",
            .Cause = Cause,
            .File = File,
            .Function = "f",
            .Target = "arm",
            .InputDigest = Digest};
  assignFingerprints(F);
  return F;
}

Report runWith(std::set<std::string> Inputs, std::vector<Finding> Errors) {
  return {.Findings = std::move(Errors), .Inputs = std::move(Inputs)};
}

/// A run over `f` of \p File that proved the passes \p Proved.
Report cleanRun(const char *File, std::vector<std::string> Proved,
                const char *Digest = "code") {
  Report R{.Inputs = {File}};
  R.Checked[{"arm", {"greedy"}, std::move(Proved)}] = {{File, "f", Digest}};
  return R;
}

Report runWith(uint64_t Functions, Tally Proofs) {
  return {.Targets = {{"arm", {Functions, {{"greedy", Proofs}}}}}};
}

bool baselineExcuses(const Finding &Old, Report Now) {
  compare(Now, runWith({Old.File}, {Old}), true, {});
  return !Now.fails();
}

TEST(Compare, ExcusesOnlyTheSameFault) {
  Finding Old = fault("old/a");
  EXPECT_TRUE(baselineExcuses(Old, runWith({"old/a"}, {Old})));
  EXPECT_TRUE(baselineExcuses(Old, runWith({"new/a"}, {fault("new/a")})));
  EXPECT_TRUE(
      baselineExcuses(Old, runWith({"old/a"}, {fault("old/a", "edited")})));
  EXPECT_FALSE(baselineExcuses(
      Old, runWith({"old/a"}, {fault("old/a", "code", "ADD")})));
  EXPECT_FALSE(baselineExcuses(Old, runWith({"b"}, {fault("b", "other")})));
  EXPECT_FALSE(baselineExcuses(Old, runWith({"old/a", "b"}, {fault("b")})));
}

TEST(Compare, FollowsARenamedPass) {
  Report Earlier = runWith(1, {.Proved = 1}), Now;
  Earlier.Findings = {fault("a")};
  Now.Targets["arm"] = {1, {{"eager", {.Unknown = 1}}}};
  Now.Findings = {fault("a")};
  Now.Findings[0].Pass = "eager";
  assignFingerprints(Now.Findings);

  followRenaming(Earlier, Now, "greedy", "lazy");
  EXPECT_EQ(countNewErrors(Now, Earlier), 1u);
  followRenaming(Earlier, Now, "greedy", "eager");
  EXPECT_EQ(countNewErrors(Now, Earlier), 0u);
  compare(Now, Earlier, true, {});
  EXPECT_EQ(Now.Compared->Rates.size(), 1u);
}

TEST(Compare, AListedFaultExcusesOnlyItself) {
  Report Now = runWith(
      {"a", "b"}, {fault("a"), fault("b", "other"), fault("b", "code", "ADD")});
  compare(Now, {}, false, {{fault("elsewhere").Fingerprint, "why"}});
  EXPECT_EQ(Now.Findings[0].KnownAs, "why");
  EXPECT_EQ(Now.newErrors(), 2U);
}

TEST(Compare, LastNightExcusesNothing) {
  Report Now = runWith({"a"}, {fault("a")});
  compare(Now, runWith({"a"}, {fault("a")}), false, {});
  EXPECT_TRUE(Now.fails());
  EXPECT_TRUE(Now.Compared->Fixed.empty());
}

TEST(Compare, FixedNeedsADefiniteResult) {
  auto Fixes = [](Report Now) {
    Report Listed = Now;
    compare(Now, runWith({"a"}, {fault("a")}), true, {});
    compare(Listed, {}, false, {{fault("a").Fingerprint, "why"}});
    EXPECT_EQ(Now.Compared->Fixed.size(), Listed.Compared->Fixed.size());
    return Now.Compared->Fixed.size() == 1;
  };
  EXPECT_TRUE(Fixes(cleanRun("a", {"greedy"})));
  EXPECT_TRUE(Fixes(cleanRun("moved/a", {"greedy"})));
  EXPECT_FALSE(Fixes(cleanRun("a", {"machine-cp"})));
  EXPECT_FALSE(Fixes(cleanRun("b", {"greedy"}, "other")));
  EXPECT_FALSE(Fixes(runWith({"a"}, {})));
}

TEST(Compare, FailsOnlyWhereMoreOfTheSameFunctionsAreUnknown) {
  auto Fails = [](Report Now) {
    compare(Now, runWith(10, {9, 0, 1}), true, {});
    return Now.fails();
  };
  EXPECT_TRUE(Fails(runWith(10, {8, 0, 2})));
  EXPECT_FALSE(Fails(runWith(10, {9, 0, 1})));
  EXPECT_FALSE(Fails(runWith(10, {10, 0, 0})));
  EXPECT_FALSE(Fails(runWith(10, {8, 1, 1})));
  EXPECT_FALSE(Fails(runWith(11, {9, 0, 2})));
}

} // namespace
} // namespace regproof::reports
