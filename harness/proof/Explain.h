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

/// The operand of \p S that \p At blames, or else its instruction.
oracle::OperandRef locate(const oracle::Snapshot &S, prover::Culprit At);

/// \p Items joined, with the middle of a long list left out.
std::string abridge(std::vector<std::string> Items, llvm::StringRef Separator);

/// Points \p Result, which is no proof, at what the pass has changed, and says
/// what the prover lacks for that.
void blameChange(ProofResult &Result, const ProofSubject &Before,
                 const ProofSubject &After);

} // namespace regproof::harness

#endif
