// Guesses how to recast two programs so that they can be compared.

#ifndef REGPROOF_PROVER_SEARCH_RECASTINGS_H
#define REGPROOF_PROVER_SEARCH_RECASTINGS_H

#include "prover/model/Certificate.h"
#include "prover/model/Flow.h"

namespace regproof::prover {

Recasting guessRecasting(Flow &Before, const Flow &After);
/// What else may serve, where \p Failed has not.
llvm::SmallVector<Recasting, 2> guessAgain(Flow &Before, Flow &After,
                                           const Recasting &Failed);

} // namespace regproof::prover

#endif
