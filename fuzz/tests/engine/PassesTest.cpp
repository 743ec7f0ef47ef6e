// The three passes keep random functions valid and their behaviour unchanged.

#include "fuzz/tests/engine/Fixture.h"

using regproof::fuzz::Aim;

namespace regproof::fuzz::test {

using Passes = RandomFunctions;

TEST_P(Passes, Coalescer) {
  expectNoError(Aim::Coalesce, {{"regproof-coalescer"}}, 200);
  expectNoError(Aim::Coalesce,
                {{"regproof-coalescer"}, {"-enable-subreg-liveness"}}, 200);
}

TEST_P(Passes, PhiEliminationThatJoins) {
  expectNoError(Aim::Lower, {{"regproof-phi-elim", "regproof-coalescer"}}, 100);
}

TEST_P(Passes, PhiEliminationThatKeepsLiveVariables) {
  expectNoError(Aim::Lower, {{"livevars", "regproof-phi-elim"}}, 100);
}

TEST_P(Passes, LivenessBeforeAndAfterAllocation) {
  expectNoError(Aim::Coalesce, {{"regproof-liveness"}}, 100);
  expectNoError(Aim::Late, {{"regproof-liveness"}}, 100);
}

INSTANTIATE_TEST_SUITE_P(Targets, Passes, Passes::targets());

} // namespace regproof::fuzz::test
