#include "harness/run/CheckTasks.h"
#include "host/Scratch.h"
#include "reports/Output.h"
#include <gtest/gtest.h>

using namespace llvm;

namespace regproof::harness {
namespace {

/// How many tasks each of the files of these \p Kilobytes gets.
std::vector<unsigned> tasksFor(ArrayRef<unsigned> Kilobytes, unsigned Jobs) {
  host::Scratch Folder;
  std::vector<std::string> Files;
  for (unsigned Size : Kilobytes)
    cantFail(
        reports::writeFile(Files.emplace_back(Folder / Twine(Files.size())),
                           std::string(Size << 10, ' ')));
  std::vector<unsigned> Counts(Files.size());
  for (const Task &T : checkTasks(Files, {}, Jobs))
    ++Counts[find(Files, T.Files.front()) - Files.begin()];
  return Counts;
}

TEST(CheckTasks, SplitsALargeFileAmongAnyOthers) {
  EXPECT_EQ(tasksFor({1024, 1}, 2), (std::vector{2U, 1U}));
  EXPECT_EQ(tasksFor({1, 1, 1024, 1, 1}, 4), (std::vector{1U, 1U, 4U, 1U, 1U}));
  EXPECT_EQ(tasksFor({1024, 1024}, 1), (std::vector{1U, 1U}));
}

TEST(CheckTasks, SplitsOnlyTheLastOfManyAlike) {
  std::vector<unsigned> Counts = tasksFor(std::vector(40, 128U), 2);
  EXPECT_EQ(Counts.front(), 1U);
  EXPECT_EQ(Counts.back(), 2U);
}

} // namespace
} // namespace regproof::harness
