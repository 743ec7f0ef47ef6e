// Tells a pass that skipped a function from one that found nothing to do.
// skipFunction asks the context's gate before it looks for optnone, and no pass
// that must run calls it.

#ifndef REGPROOF_HARNESS_PIPELINE_SKIPS_H
#define REGPROOF_HARNESS_PIPELINE_SKIPS_H

#include "compat/Passes.h"

namespace regproof::harness {

class SkipDetector final : public compat::PassGate {
public:
  /// Watches the next pass, which runs on \p F, or on the module if that is
  /// null.
  void turnTo(const llvm::Function *F) {
    IsOptNone = F && F->hasOptNone();
    Skipped = false;
  }
  bool hasSkipped() const { return Skipped; }

private:
  bool isEnabled() const override { return IsOptNone || Bisect.isEnabled(); }
  bool admits(llvm::StringRef Pass, llvm::StringRef Unit) const override {
    bool Admitted = !Bisect.isEnabled() || Bisect.shouldRunPass(Pass, Unit);
    Skipped = IsOptNone || !Admitted;
    return Admitted;
  }

  llvm::OptPassGate &Bisect = llvm::getGlobalPassGate();
  bool IsOptNone = false;
  mutable bool Skipped = false;
};

} // namespace regproof::harness

#endif
