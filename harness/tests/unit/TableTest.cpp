#include "harness/passes/Table.h"
#include "harness/input/Machine.h"
#include "harness/pipeline/Pipeline.h"
#include "llvm/ADT/StringExtras.h"
#include <gtest/gtest.h>

using namespace llvm;

namespace regproof::harness {
namespace {

class PassTable : public testing::Test {
protected:
  static void SetUpTestSuite() { initializeLLVM(); }
};

TEST_F(PassTable, NamesPassesOfThisLLVM) {
  for (const KnownPass &Pass : KnownPasses) {
    std::string Local = localPassName(Pass.Name);
    EXPECT_TRUE(isRegisteredPass(Local)) << Local;
    EXPECT_TRUE(isRegisteredPass(enginePassFor(Local))) << Local;
    if (!Pass.OtherName.empty()) {
      EXPECT_EQ(localPassName(Pass.OtherName), Local);
    }
  }
}

TEST_F(PassTable, RunsNamePassesOfThisLLVM) {
  for (ArrayRef<StringLiteral> Runs : {ArrayRef<StringLiteral>(LoweringRuns),
                                       ArrayRef<StringLiteral>(CoalescingRuns),
                                       ArrayRef<StringLiteral>(AllocationRuns),
                                       ArrayRef<StringLiteral>(LateRuns)})
    for (StringRef Run : Runs)
      for (StringRef Pass : split(Run, ','))
        EXPECT_TRUE(isRegisteredPass(Pass)) << Pass.str();
}

TEST_F(PassTable, KnowsNothingOfOtherPasses) {
  for (StringRef Pass : {"", "my-pass"}) {
    EXPECT_FALSE(isRegisterPass(Pass));
    EXPECT_EQ(enginePassFor(Pass), Pass);
    EXPECT_EQ(localPassName(Pass), Pass);
  }
}

} // namespace
} // namespace regproof::harness
