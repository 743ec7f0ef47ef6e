#include "reports/Compare.h"
#include <gtest/gtest.h>

using namespace llvm;

namespace regproof::reports {
namespace {

/// Errors as pairs of file and fingerprint, from a run that read \p Inputs.
Report runWith(std::set<std::string> Inputs,
               ArrayRef<std::pair<const char *, const char *>> Errors) {
  Report R{.Inputs = std::move(Inputs)};
  for (auto [File, Fingerprint] : Errors)
    R.Findings.push_back({.File = File, .Fingerprint = Fingerprint});
  return R;
}

Report runWith(uint64_t Functions, Tally Proofs) {
  return {.Targets = {{"arm", {Functions, {{"greedy", Proofs}}}}}};
}

TEST(Compare, TellsNewFromKnownFromFixed) {
  Report Now = runWith({"a"}, {{"a", "old"}, {"a", "new"}, {"a", "listed"}});
  compare(Now, runWith({"a"}, {{"a", "old"}, {"a", "gone"}}), true,
          {{"listed", "why"}, {"cured", "was"}});
  EXPECT_FALSE(Now.Findings[0].isNewError());
  EXPECT_TRUE(Now.Findings[1].isNewError());
  EXPECT_EQ(Now.Findings[2].KnownAs, "why");
  ASSERT_EQ(Now.Compared->Fixed.size(), 2U);
  EXPECT_EQ(Now.Compared->Fixed[0].Fingerprint, "gone");
  EXPECT_EQ(Now.Compared->Fixed[1].Fingerprint, "cured");
}

TEST(Compare, LastNightExcusesNothing) {
  Report Now = runWith({"a"}, {{"a", "old"}});
  compare(Now, runWith({"a"}, {{"a", "old"}}), false, {});
  EXPECT_TRUE(Now.fails());
  EXPECT_TRUE(Now.Compared->Fixed.empty());
}

TEST(Compare, FollowsAFileThatMoved) {
  Report Now = runWith({"new/a"}, {{"new/a", "same"}});
  compare(Now, runWith({"old/a"}, {{"old/a", "same"}}), true, {});
  EXPECT_FALSE(Now.fails());
  EXPECT_TRUE(Now.Compared->Fixed.empty());
}

TEST(Compare, OneFileDoesNotExcuseAnother) {
  Report Now = runWith({"a", "b"}, {{"b", "same"}});
  compare(Now, runWith({"a", "b"}, {{"a", "same"}}), true, {});
  EXPECT_TRUE(Now.fails());
  EXPECT_EQ(Now.Compared->Fixed.size(), 1U);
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
