// A second opinion on legality: LLVM finishes both sides, and its assembler
// reads the results.

#ifndef REGPROOF_HARNESS_PROOF_ASSEMBLY_H
#define REGPROOF_HARNESS_PROOF_ASSEMBLY_H

#include "harness/proof/Subject.h"

namespace regproof::harness {

/// False unless \p Code was kept runnable.
bool assembles(const ProofSubject &Code);

/// Overrules \p Result if only the first side gets through. Does nothing unless
/// both were kept runnable.
void checkAssembles(ProofResult &Result, const ProofSubject &Before,
                    const ProofSubject &After);

} // namespace regproof::harness

#endif
