// Guesses which accesses a pass has cut up, merged or widened.

#ifndef REGPROOF_PROVER_SEARCH_RESIZINGS_H
#define REGPROOF_PROVER_SEARCH_RESIZINGS_H

#include "prover/model/Certificate.h"
#include "prover/model/Flow.h"

namespace regproof::prover {

/// The programs must have one shape.
std::array<std::vector<Resizing>, 2> guessResizings(Flow &Before, Flow &After);

} // namespace regproof::prover

#endif
