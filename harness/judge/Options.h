// What a judge is asked to do, and whom it tells.

#ifndef REGPROOF_HARNESS_JUDGE_OPTIONS_H
#define REGPROOF_HARNESS_JUDGE_OPTIONS_H

#include "harness/judge/Listener.h"
#include "harness/passes/Table.h"
#include "harness/pipeline/Pipeline.h"
#include "harness/proof/Prove.h"
#include "llvm/ADT/STLExtras.h"

namespace regproof::harness {

/// The pass whose result \p At shows, as a report names it.
inline llvm::StringRef passOf(const Checkpoint &At) {
  return At.Pass.empty() ? llvm::StringRef(reports::InputPass) : At.Pass;
}

struct JudgeOptions {
  /// The passes to judge; all if empty.
  std::vector<std::string> OnlyPasses;
  /// Passes that are named or loaded.
  std::vector<std::string> NamedPasses;
  /// Those of them that the user chose, and not a file's RUN line.
  std::vector<std::string> DemandedPasses;
  bool Prove = true;
  /// Demand a proof of every pass.
  bool ProveAll = false;
  ProofOptions Proofs;
  /// Which steps have both their sides run. Those that are refuted or suspect,
  /// or that lack a proof which is demanded, are run in any case.
  enum RunScope { RunDemanded, RunUnknown, RunAll } Runs = RunDemanded;
  /// Whether Listener::wantsRun leads to a second go at the function.
  bool MayGoAgain = false;
  /// The passes for which an earlier go at the function wanted runnable code.
  std::vector<std::string> KeptPasses;
  /// If not empty, every proof is unknown for this reason.
  std::string ProofsFail;
  /// Where to print the reference liveness after each change, if anywhere.
  llvm::raw_ostream *LivenessDump = nullptr;

  /// The function as it was read has been judged before, and found valid.
  bool TrustsInput = false;
  /// Whether each finding gets a drawing, and whether each change does.
  bool Illustrate = false;
  bool DrawChanges = false;
  /// If not empty, only draw the function as it goes into this pass.
  std::string DrawBefore;

  bool judges(llvm::StringRef Pass) const {
    return OnlyPasses.empty() || llvm::is_contained(OnlyPasses, Pass);
  }
  /// The passes that must run, or the user's wish has come to nothing.
  llvm::ArrayRef<std::string> askedPasses() const {
    return OnlyPasses.empty() ? NamedPasses : OnlyPasses;
  }
  /// Whether the result is inconclusive without a proof of \p Pass.
  bool demands(llvm::StringRef Pass) const {
    return ProveAll || Pass == reports::PairPass ||
           llvm::is_contained(DemandedPasses, Pass);
  }
  /// Whether a step of \p Pass that has no proof is run.
  bool runs(llvm::StringRef Pass) const {
    return Proofs.Confirm && (Runs != RunDemanded || demands(Pass));
  }
  /// Whether its sides are kept runnable from the start. Few other steps need
  /// that, and it would slow down all.
  bool keepsRunnable(llvm::StringRef Pass) const {
    return Proofs.Confirm && proves(Pass) &&
           (Runs == RunAll || (demands(Pass) && !MayGoAgain) ||
            llvm::is_contained(KeptPasses, Pass));
  }
  bool proves(llvm::StringRef Pass) const {
    return Prove && !Pass.empty() && judges(Pass);
  }
  /// Whether a step of \p Pass counts even if it is part of instruction
  /// selection, which has no proofs.
  bool insistsOn(llvm::StringRef Pass) const {
    return ProveAll || llvm::is_contained(NamedPasses, Pass);
  }
};

/// One side of a proof.
struct ProofSide {
  std::shared_ptr<const oracle::Snapshot> Code;
  std::shared_ptr<const ProofSubject> Subject;
  const UndefinedLanes *Undefined = nullptr;
};

} // namespace regproof::harness

#endif
