// Keeps one capture of a function for as long as no pass changes it.

#ifndef REGPROOF_HARNESS_JUDGE_VERSIONS_H
#define REGPROOF_HARNESS_JUDGE_VERSIONS_H

#include "harness/capture/Capturer.h"
#include "harness/capture/Outline.h"
#include "oracle/liveness/Claims.h"
#include "oracle/liveness/Reference.h"

namespace regproof::harness {

/// What is known of a function while it does not change.
struct FunctionVersion {
  oracle::Capture Captured;
  oracle::Reference Truth;
  /// LLVM's claims, as they were last judged.
  std::optional<oracle::IntervalClaim> Intervals;
  std::optional<std::vector<oracle::VariableClaim>> Variables;
  bool EngineIsJudged = false;

  explicit FunctionVersion(oracle::Capture C)
      : Captured(std::move(C)), Truth(*Captured.Code) {}
};

class VersionTracker {
public:
  explicit VersionTracker(Capturer &Captures) : Captures(Captures) {}

  /// What follows is about \p MF as it now stands.
  void turnTo(const llvm::MachineFunction &MF) { Function = &MF; }
  const llvm::MachineFunction &function() const { return *Function; }

  /// \returns whether the function has changed since the last call. Its new
  /// version then names registers as \p Spelling does, if that is given.
  bool update(const SourceSpelling *Spelling) {
    bool Changed = Seen.update(*Function);
    if (Changed)
      Current.emplace(Captures.capture(*Function, Spelling));
    return Changed;
  }

  FunctionVersion &current() {
    return Current ? *Current : Current.emplace(capture());
  }
  /// A capture in LLVM's own numbering.
  oracle::Capture capture() { return Captures.capture(*Function); }
  bool isCaptured() const { return Current.has_value(); }
  /// Frees the version, which is captured again if it is asked for.
  void release() { Current.reset(); }

private:
  Capturer &Captures;
  const llvm::MachineFunction *Function = nullptr;
  Outline Seen;
  std::optional<FunctionVersion> Current;
};

} // namespace regproof::harness

#endif
