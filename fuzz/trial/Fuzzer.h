// All that a fuzz target does, as a library, so that it also runs as a test.

#ifndef REGPROOF_FUZZ_TRIAL_FUZZER_H
#define REGPROOF_FUZZ_TRIAL_FUZZER_H

#include "fuzz/trial/Feedback.h"
#include "fuzz/trial/Plan.h"
#include "fuzz/trial/Runner.h"
#include "fuzz/trial/Steering.h"

namespace regproof::fuzz {

/// An error or a step without a proof, and a file whose RUN line should show it
/// again.
struct FailedCase {
  reports::Finding Seen;
  std::string File;
  std::string Symptom;
  /// Whether a cause that is known explains it.
  bool IsRepeat = false;
};

/// A MIR file around \p Body, with \p How as its RUN line.
std::string fileOf(const Sandbox &Box, llvm::StringRef Body, const Recipe &How);
/// The IR \p Text, with a RUN line for the whole backend.
std::string fileOf(llvm::StringRef Text);

class Fuzzer {
public:
  /// \p Counters, if any, receive the feedback for libFuzzer.
  Fuzzer(std::unique_ptr<Sandbox> Box, PlanOptions Options,
         llvm::ArrayRef<KnownCause> Causes = {},
         llvm::MutableArrayRef<uint8_t> Counters = {});

  /// The next input: \p Input changed, or a new one.
  std::string mutate(llvm::StringRef Input, uint64_t Seed);
  std::string crossOver(llvm::StringRef Input, llvm::StringRef Donor,
                        uint64_t Seed);

  /// Judges \p Input for LLVM and for the engine.
  std::vector<FailedCase> test(llvm::StringRef Input);

  /// The files that test() would run, without running them.
  std::vector<std::string> files(llvm::StringRef Input) const;

  /// The counts of the tests since the last call of resetTally, without
  /// findings.
  reports::Report tally() const;
  void resetTally();

private:
  std::optional<Plan> planFor(llvm::StringRef Input) const;
  std::string midwayCase(llvm::StringRef Input) const;
  void watch(llvm::MachineFunction &MF, const harness::Checkpoint &At);
  /// Counts \p Result. \returns whether its input was valid.
  bool record(Runner::TrialResult Result,
              llvm::function_ref<std::string()> File,
              std::vector<FailedCase> &Found);

  std::unique_ptr<Sandbox> Box;
  PlanOptions Options;
  Catalog Known;
  Generator Maker;
  Steering Helm;
  std::optional<Feedback> Guide;
  Runner Run;

  reports::Report Counts;
  std::array<uint64_t, triage::trait::Count> TraitCounts{};
  /// Of the case that is running, once it has machine code.
  std::optional<triage::Traits> Has;
};

} // namespace regproof::fuzz

#endif
