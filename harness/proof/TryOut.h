// Lets running both sides have its say on what the prover has answered.

#ifndef REGPROOF_HARNESS_PROOF_TRYOUT_H
#define REGPROOF_HARNESS_PROOF_TRYOUT_H

#include "harness/proof/Prove.h"

namespace regproof::harness {

/// Where a counterexample should keep its accesses.
prover::MemoryWindow runWindow();

/// Whether a run could confirm or change \p Result.
bool isWorthRunning(const ProofResult &Result);

/// Confirms a refutation or dismisses it, and makes any other step refuted or
/// tested if it can. Adds to the notes what the runs showed, or why there were
/// none. \p Pass is empty if it is not known. Reaching the change may take
/// seconds if \p IsThorough.
void tryOut(ProofResult &Result, const ProofSubject &Before,
            const ProofSubject &After, llvm::StringRef Pass = "",
            bool IsThorough = false);

} // namespace regproof::harness

#endif
