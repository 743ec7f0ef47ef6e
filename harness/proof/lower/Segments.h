// Walks a function's blocks and cuts them into the prover's segments.

#ifndef REGPROOF_HARNESS_PROOF_LOWER_SEGMENTS_H
#define REGPROOF_HARNESS_PROOF_LOWER_SEGMENTS_H

#include "harness/proof/lower/Context.h"

namespace regproof::harness {

/// Lowers all code that the entry reaches, unless \p C gives up.
void lowerSegments(Context &C);

} // namespace regproof::harness

#endif
