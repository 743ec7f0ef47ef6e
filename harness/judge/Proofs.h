// Asks the prover about one pass, and turns its answer into a finding.

#ifndef REGPROOF_HARNESS_JUDGE_PROOFS_H
#define REGPROOF_HARNESS_JUDGE_PROOFS_H

#include "harness/judge/Options.h"

namespace regproof::harness {

/// Tells \p Reporter the verdict, and the finding unless that is `proved`. A
/// pass may rely on the liveness that it is given, so if \p BeforeIsBroken it
/// is never refuted.
void provePass(llvm::StringRef Pass, const ProofSide &Before,
               const ProofSide &After, bool BeforeIsBroken,
               const JudgeOptions &Options, Listener &Reporter);

/// If the last of \p Passes has left code that no later pass will mend: tells
/// \p Reporter so, and returns true.
bool objectToUnmended(llvm::ArrayRef<llvm::StringRef> Passes, bool Changed,
                      const ProofSide &After, const JudgeOptions &Options,
                      Listener &Reporter);

/// Tells \p Reporter that \p Pass is unproved, because of \p Reason.
void leaveUnknown(llvm::StringRef Pass, llvm::StringRef Rule,
                  const llvm::Twine &Reason, const JudgeOptions &Options,
                  Listener &Reporter);

} // namespace regproof::harness

#endif
