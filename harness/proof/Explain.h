// Puts the prover's verdict into the words of the machine code.

#ifndef REGPROOF_HARNESS_PROOF_EXPLAIN_H
#define REGPROOF_HARNESS_PROOF_EXPLAIN_H

#include "harness/proof/Subject.h"
#include "prover/Verdict.h"

namespace regproof::harness {

ProofResult explain(const prover::Verdict &V, const ProofSubject &Before,
                    const ProofSubject &After);

/// As in `0x1f`.
std::string printBits(const llvm::APInt &Bits);

} // namespace regproof::harness

#endif
