// What a frame that is laid out tells those who walk the stack.

#ifndef REGPROOF_PROVER_LOWER_UNWINDRULES_H
#define REGPROOF_PROVER_LOWER_UNWINDRULES_H

#include "prover/lower/Context.h"

namespace regproof::prover {

/// That of the marker that follows a write of \p Cell.
inline uint64_t writeLabel(CellId Cell) {
  return internLabel("writes " + std::to_string(Cell));
}

/// Fills in the frame pointer and the unwind rules, or a refusal.
void describeUnwinding(Context &C);

/// Gives the current instruction a node if the rules must be checked there,
/// though it may only move bits.
void markForUnwinding(Context &C);

} // namespace regproof::prover

#endif
