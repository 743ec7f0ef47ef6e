// Puts the prover's verdict into the words of the machine code.

#ifndef REGPROOF_HARNESS_PROOF_EXPLAIN_H
#define REGPROOF_HARNESS_PROOF_EXPLAIN_H

#include "harness/proof/Subject.h"
#include "oracle/prover/Verdict.h"

namespace regproof::harness {

ProofResult explain(const oracle::Verdict &V, const ProofSubject &Before,
                    const ProofSubject &After);

/// The widest register that physical \p Cell holds, as in `$rax`.
std::string printCell(const ProofSubject &S, oracle::CellId Cell);

} // namespace regproof::harness

#endif
