// The passes through which an observer sees a pipeline. They change nothing and
// preserve every analysis.

#ifndef REGPROOF_HARNESS_PIPELINE_PROBE_H
#define REGPROOF_HARNESS_PIPELINE_PROBE_H

#include "harness/pipeline/Pipeline.h"
#include "llvm/Pass.h"

namespace regproof::harness {

class SkipDetector;

/// Stands between two passes of a function. The pipeline fills it in as it
/// learns what follows.
class Probe final : public llvm::FunctionPass {
public:
  static char ID;

  /// Set where there is machine code to observe.
  std::optional<Checkpoint> At;
  /// The pass that runs next, of any kind.
  llvm::StringRef Upcoming;

  explicit Probe(Observer &Watcher, SkipDetector *Skips = nullptr)
      : FunctionPass(ID), Watcher(Watcher), Skips(Skips) {}
  llvm::StringRef getPassName() const override { return "regproof probe"; }
  void getAnalysisUsage(llvm::AnalysisUsage &AU) const override;
  bool runOnFunction(llvm::Function &F) override;

private:
  Observer &Watcher;
  SkipDetector *Skips;
};

/// A pass that calls \p Run on the module.
llvm::Pass *createModuleProbe(std::function<void(llvm::Module &)> Run);

} // namespace regproof::harness

#endif
