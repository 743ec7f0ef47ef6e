// The edges that no branch takes: from a call that throws, from assembly that
// jumps, and from the end of a funclet.

#ifndef REGPROOF_PROVER_LOWER_UNWINDING_H
#define REGPROOF_PROVER_LOWER_UNWINDING_H

#include "prover/lower/Context.h"

namespace regproof::prover {

/// The call or assembly from which edges leave \p B in its middle, or NoId.
InstrId findEarlyExit(Context &C, BlockId B);

/// Changes the registers as the runtime does on its way to \p To from event
/// \p Thrower, which is a call or the return from a funclet.
void unwind(Context &C, NodeId Thrower, BlockId To);

/// The first instruction of \p B that runs. The unwinder enters a landing pad
/// at its label, whatever stands above that.
InstrId findEntry(const Context &C, BlockId B);

/// For instructions that an edge skips, above a pad's label or below an early
/// exit. LLVM takes their defs to reach its target all the same, and may drop
/// the old values.
void doubtSkipped(Context &C, InstrId Begin, InstrId End);

} // namespace regproof::prover

#endif
