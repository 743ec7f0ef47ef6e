// When `setjmp` returns a second time, the registers that calls keep are as
// they were at the call, and memory is as a callee may leave it. So the model
// of one return covers both, if the spill slots too are as they were.

#ifndef REGPROOF_PROVER_LOWER_RETURNSTWICE_H
#define REGPROOF_PROVER_LOWER_RETURNSTWICE_H

#include "prover/lower/Context.h"

namespace regproof::prover {

/// Gives up unless that is so.
void checkSecondReturns(Context &C);

} // namespace regproof::prover

#endif
