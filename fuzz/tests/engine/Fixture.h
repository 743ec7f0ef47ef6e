// Runs a test on the fuzzer's functions for each target.

#ifndef REGPROOF_FUZZ_TESTS_ENGINE_FIXTURE_H
#define REGPROOF_FUZZ_TESTS_ENGINE_FIXTURE_H

#include "fuzz/generate/Catalog.h"
#include "fuzz/generate/Generator.h"
#include "fuzz/trial/Plan.h"
#include "fuzz/trial/Runner.h"
#include "harness/input/Machine.h"
#include "gtest/gtest.h"

namespace regproof::fuzz::test {

/// The parameter is an index into dialects().
class RandomFunctions : public testing::TestWithParam<size_t> {
public:
  static auto targets() {
    return testing::Range<size_t>(0, targets::dialects().size());
  }

protected:
  /// Has the harness judge and prove \p How on \p Count functions of the stage
  /// that \p At takes. Faults of LLVM's own passes do not count.
  void expectNoError(Aim At, const harness::Recipe &How, unsigned Count) {
    for (unsigned Seed = 0; Seed != Count; ++Seed) {
      std::string Body = makePlan(Known, Maker.generate(Seed), {At})->Body;
      Runner::TrialResult Result = Run.run(Body, How);
      ASSERT_TRUE(Result.IsValid) << Body;
      for (const reports::Finding &F : Result.Found.Findings)
        ASSERT_FALSE(F.isError() && F.Pass.starts_with("regproof-"))
            << F.Pass << ": " << F.Message << '\n'
            << Body;
    }
  }

  std::unique_ptr<Sandbox> Box =
      (harness::initializeLLVM(),
       llvm::cantFail(Sandbox::create(targets::dialects()[GetParam()])));
  Catalog Known{*Box};
  Generator Maker{Known};
  Runner Run{*Box};
};

} // namespace regproof::fuzz::test

#endif
