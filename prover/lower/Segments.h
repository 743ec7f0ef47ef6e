// Walks a function's blocks and cuts them into the prover's segments.

#ifndef REGPROOF_PROVER_LOWER_SEGMENTS_H
#define REGPROOF_PROVER_LOWER_SEGMENTS_H

#include "prover/lower/Context.h"

namespace regproof::prover {

/// Lowers all code that the entry reaches, unless \p C gives up.
void lowerSegments(Context &C);

} // namespace regproof::prover

#endif
