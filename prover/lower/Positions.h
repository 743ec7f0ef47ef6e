// What depends on where an instruction stands, and not only on its operands.
// Each of these is an event, so that it keeps its place among the others.

#ifndef REGPROOF_PROVER_LOWER_POSITIONS_H
#define REGPROOF_PROVER_LOWER_POSITIONS_H

#include "prover/lower/Context.h"

namespace regproof::prover {

/// The labels on the current instruction, and its read of the program counter.
void lowerPositionBefore(Context &C);

/// Its writes of reserved registers. The stack pointer
/// says which memory a signal spares, so no access may pass such a write.
void lowerPositionAfter(Context &C);

/// Gives up if a frame index may be used after the register that it will be
/// relative to has been overwritten, as `__builtin_longjmp` does.
void checkFrameStays(Context &C);

} // namespace regproof::prover

#endif
