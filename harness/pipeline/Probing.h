// Puts probes around the passes of a pipeline while it is being built.

#ifndef REGPROOF_HARNESS_PIPELINE_PROBING_H
#define REGPROOF_HARNESS_PIPELINE_PROBING_H

#include "harness/pipeline/Probe.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Support/StringSaver.h"

namespace regproof::harness {

/// Must outlive the run of the passes, since the probes hold names of its.
class ProbingManager final : public llvm::legacy::PassManagerBase {
public:
  /// Hands all passes on to \p Inner. Unless it \p KeepsVerifier, LLVM's is
  /// left out.
  ProbingManager(llvm::legacy::PassManagerBase &Inner, Observer &Watcher,
                 SkipDetector *Skips, bool KeepsVerifier)
      : Inner(Inner), Watcher(Watcher), Skips(Skips),
        KeepsVerifier(KeepsVerifier) {}

  void add(llvm::Pass *P) override;
  /// Shows the observer the machine code that \p After has left.
  void addCheckpoint(llvm::StringRef After);

  llvm::ArrayRef<llvm::StringRef> machinePasses() const {
    return MachinePasses;
  }

private:
  llvm::legacy::PassManagerBase &Inner;
  Observer &Watcher;
  SkipDetector *const Skips;
  const bool KeepsVerifier;

  llvm::SmallVector<llvm::StringRef> MachinePasses;
  /// The last pass added, if it is a probe.
  Probe *Trailing = nullptr;
  Probe *LastCheckpoint = nullptr;
  bool InLoopPasses = false;
  llvm::BumpPtrAllocator NameStorage;
  llvm::StringSaver Names{NameStorage};
};

} // namespace regproof::harness

#endif
