// Judges the functions that a pass makes, as the outliner does. They have no
// earlier state to prove, and no place of their own in a report.

#ifndef REGPROOF_HARNESS_JUDGE_OFFSPRING_H
#define REGPROOF_HARNESS_JUDGE_OFFSPRING_H

#include "harness/capture/Capturer.h"
#include "harness/judge/Options.h"
#include "llvm/ADT/DenseSet.h"

namespace regproof::harness {

class OffspringJudge {
public:
  /// No pass has changed \p M yet. All arguments must outlive the judge.
  OffspringJudge(const llvm::Module &M, const JudgeOptions &Options,
                 Capturer &Captures);

  bool isNew(const llvm::Function &F) const { return !Original.contains(&F); }

  /// Reports the findings of each new function that \p Caller names, as its
  /// own.
  void judgeCallees(const llvm::MachineFunction &Caller, const Checkpoint &At,
                    Listener &Reporter);

private:
  const JudgeOptions &Options;
  Capturer &Captures;
  llvm::DenseSet<const llvm::Function *> Original, Judged;
};

} // namespace regproof::harness

#endif
