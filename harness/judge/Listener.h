// Hears what happens to one function as it happens, so that nothing is lost if
// the process then dies.

#ifndef REGPROOF_HARNESS_JUDGE_LISTENER_H
#define REGPROOF_HARNESS_JUDGE_LISTENER_H

#include "reports/Report.h"

namespace regproof::harness {

/// Whose code is running, and so whom a crash or a hang is put down to.
enum class Stage : uint8_t {
  Loading,
  Pass,
  /// LLVM's analyses, which a pass may have left corrupt, are being read.
  Analyses,
  Verifier,
  Oracle,
  Prover,
  Output,
};

/// How a function went through a pass.
enum class Passage : uint8_t {
  Skipped,
  /// The pass ran, but an error of its own might not have shown.
  Obscured,
  Judged,
};

struct StepResult {
  enum Ending : uint8_t { Unchanged, Proved, Refuted, Tested, Unknown } Is;
  bool NeededZ3 = false, WasRun = false;
};

class Listener {
public:
  virtual ~Listener() = default;
  /// \p Pass is the one that runs, or whose result is judged.
  virtual void enter(Stage Now, llvm::StringRef Pass) = 0;
  /// The listener fills in file, function, target, fingerprint and replay.
  virtual void found(reports::Finding F) = 0;
  virtual void drew(reports::Drawing D) = 0;
  virtual void passed(llvm::StringRef Pass, Passage How) = 0;
  /// The last word on a step: its findings come before.
  virtual void decided(llvm::StringRef Pass, StepResult Result) = 0;
  /// A step of \p Pass should have been run, but its sides were not kept.
  virtual void wantsRun(llvm::StringRef) {}
  /// \p Pass changed the function, and no proof was attempted.
  virtual void leftUnproved(llvm::StringRef Pass) = 0;
};

} // namespace regproof::harness

#endif
