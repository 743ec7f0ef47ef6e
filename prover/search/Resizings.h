// Guesses which accesses of Before a pass has cut up or widened.

#ifndef REGPROOF_PROVER_SEARCH_RESIZINGS_H
#define REGPROOF_PROVER_SEARCH_RESIZINGS_H

#include "prover/model/Certificate.h"
#include "prover/model/Flow.h"

namespace regproof::prover {

/// The programs must have one shape.
std::vector<Resizing> guessResizings(Flow &Before, Flow &After);

} // namespace regproof::prover

#endif
