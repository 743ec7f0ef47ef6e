#include "fuzz/trial/Fuzzer.h"
#include "harness/input/Machine.h"
#include <gtest/gtest.h>

using namespace llvm;

namespace regproof::fuzz {
namespace {

class Generated : public testing::TestWithParam<size_t> {
protected:
  static const targets::Dialect &dialect() {
    harness::initializeLLVM();
    return targets::dialects()[GetParam()];
  }

  std::unique_ptr<Sandbox> Box = cantFail(Sandbox::create(dialect()));
  Catalog Known{*Box};
  Generator Maker{Known};
  triage::Traits Seen;
  Runner Run{*Box, [&](MachineFunction &MF, const harness::Checkpoint &) {
               Seen |= triage::traitsOf(MF);
             }};

  /// LLVM's verifier sees webs and lanes only with intervals.
  void expectValid(const std::string &Input, Aim At) {
    std::string Body = makePlan(Known, Input, {At})->Body;
    Runner::TrialResult Result =
        Run.run(Body, {{"liveintervals"}, {"-enable-subreg-liveness"}});
    for (const reports::Finding &F : Result.Found.Findings)
      ASSERT_FALSE(F.isError()) << F.Message << '\n'
                                << (F.At ? F.At->Text : "") << '\n'
                                << Body;
    EXPECT_TRUE(Result.IsValid) << Body;
  }
};

TEST_P(Generated, IsValidAtEachStageAndHasEachTrait) {
  for (unsigned Seed = 0; Seed != 200 && !HasFailure(); ++Seed)
    for (Aim At : {Aim::Coalesce, Aim::Lower, Aim::Late})
      expectValid(Maker.generate(Seed), At);

  triage::Traits Possible = ~triage::Traits();
  Possible[triage::trait::Predicated] = dialect().ConditionNamesFlags;
  Possible[triage::trait::Flags] = Known.Flags.isValid();
  for (unsigned Id = 0; Id != triage::trait::Count; ++Id)
    EXPECT_TRUE(Seen[Id] || !Possible[Id]) << triage::traitName(Id).str();
}

TEST_P(Generated, StaysValidUnderMutationAndCrossover) {
  std::string Body = Maker.generate(0);
  unsigned Changes = 0;
  for (unsigned Seed = 0; Seed != 300 && !HasFailure(); ++Seed) {
    std::string Next = Seed % 4
                           ? Maker.mutate(Body, Seed)
                           : Maker.crossOver(Body, Maker.generate(Seed), Seed);
    Changes += Next != std::exchange(Body, Next);
    expectValid(Body, Aim(Seed % aimNames().size()));
  }
  EXPECT_GT(Changes, 200U);
}

TEST_P(Generated, DependsOnlyOnTheSeed) {
  std::string First = Maker.generate(7);
  EXPECT_NE(Maker.generate(8), First);
  EXPECT_EQ(Maker.generate(7), First);
}

INSTANTIATE_TEST_SUITE_P(Targets, Generated,
                         testing::Range<size_t>(0, targets::dialects().size()));

} // namespace
} // namespace regproof::fuzz
