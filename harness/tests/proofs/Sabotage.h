// Runs passes on a function, and corrupts the output of each in turn.

#ifndef REGPROOF_HARNESS_TESTS_PROOFS_SABOTAGE_H
#define REGPROOF_HARNESS_TESTS_PROOFS_SABOTAGE_H

#include "harness/tests/proofs/Fixture.h"
#include "harness/tests/proofs/Interpreter.h"
#include <random>

namespace regproof::harness::test {

/// A pass's input, and its output after one corruption.
struct Trial {
  llvm::StringRef Pass, Corruption;
  const Specimen &Before, &After;
  /// Describes the output, for a failure's message.
  std::function<std::string()> Describe;
};

class Saboteur {
public:
  /// Tries up to \p Limit kinds of corruption on the output of each pass.
  Saboteur(std::function<void(const Trial &)> Judge, unsigned Limit = ~0U)
      : Judge(std::move(Judge)), Limit(Limit) {}

  /// Fails the test if an output that was left alone is refuted.
  void run(const MachineChoice &On, llvm::StringRef Body,
           std::vector<std::string> Passes);

  /// Whether the specimens are to be runnable.
  bool Runs = false;
  /// How many outputs were judged as they were, and how many of them proved.
  unsigned Clean = 0, CleanProved = 0;

private:
  class Watcher;

  std::function<void(const Trial &)> Judge;
  unsigned Limit;
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a test must repeat.
  std::mt19937 Random{1};
};

/// How many functions each pipeline gets: \p Usual, unless the environment
/// variable REGPROOF_SOUNDNESS_FUNCTIONS says otherwise.
unsigned functionsPerPipeline(unsigned Usual);

} // namespace regproof::harness::test

#endif
