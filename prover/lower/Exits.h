// Returns and tail calls that have an exact meaning. Passes exchange their
// opcodes, so the event has only what the caller or the callee sees.

#ifndef REGPROOF_PROVER_LOWER_EXITS_H
#define REGPROOF_PROVER_LOWER_EXITS_H

#include "prover/lower/Operands.h"

namespace regproof::prover {

/// Adds the event for Operands::Exit, once all else of \p I is done.
void lowerExit(Operands &I);

} // namespace regproof::prover

#endif
