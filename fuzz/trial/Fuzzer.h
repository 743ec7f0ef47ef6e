// All that a fuzz target does, as a library, so that it also runs as a test.

#ifndef REGPROOF_FUZZ_TRIAL_FUZZER_H
#define REGPROOF_FUZZ_TRIAL_FUZZER_H

#include "fuzz/generate/Generator.h"
#include "fuzz/trial/Feedback.h"
#include "fuzz/trial/Plan.h"
#include "fuzz/trial/Runner.h"

namespace regproof::fuzz {

/// An error, and a MIR file whose RUN line should show it again.
struct FailedCase {
  reports::Finding Seen;
  std::string File;
};

/// A MIR file around \p Body, with \p How as its RUN line.
std::string fileOf(const Sandbox &Box, llvm::StringRef Body, const Recipe &How);

class Fuzzer {
public:
  /// \p Counters, if any, receive the feedback for libFuzzer.
  Fuzzer(std::unique_ptr<Sandbox> Box, PlanOptions Options,
         llvm::MutableArrayRef<uint8_t> Counters = {});

  Generator &generator() { return Maker; }

  /// Judges \p Input for LLVM and for the engine.
  std::vector<FailedCase> test(llvm::StringRef Input);

  /// The files that test() would run, without running them.
  std::vector<std::string> files(llvm::StringRef Input) const;

  /// The counts of all tests so far, without findings.
  reports::Report tally() const;

private:
  void watch(llvm::MachineFunction &MF, const harness::Checkpoint &At);

  std::unique_ptr<Sandbox> Box;
  PlanOptions Options;
  Catalog Known;
  Generator Maker;
  std::optional<Feedback> Guide;
  Runner Run;

  reports::Report Counts;
  /// Whether the traits of the case that is running are still to be counted.
  bool IsNewCase = false;
  std::array<uint64_t, triage::trait::Count> TraitCounts{};
};

} // namespace regproof::fuzz

#endif
