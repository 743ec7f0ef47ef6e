// Tries a counterexample on the real instructions.
//
// Both sides start from Z3's values. Whatever the counterexample leaves open is
// filled with pointers into the memory at hand, and in later runs with noise,
// since a path that hangs on an uninterpreted instruction may need luck.

#ifndef REGPROOF_HARNESS_PROOF_CONFIRM_H
#define REGPROOF_HARNESS_PROOF_CONFIRM_H

#include "harness/proof/Subject.h"
#include "prover/Verdict.h"

namespace regproof::harness {

/// Where a counterexample should keep its accesses.
prover::MemoryWindow confirmationWindow();

/// Adds to \p Result what running both sides of refutation \p V shows, or why
/// they cannot be run. Makes it unknown if the runs speak against it.
void confirm(const prover::Verdict &V, const ProofSubject &Before,
             const ProofSubject &After, ProofResult &Result);

} // namespace regproof::harness

#endif
