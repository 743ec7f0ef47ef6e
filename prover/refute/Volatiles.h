// Finds a way through After that has too few volatile accesses. It only counts
// them, and so needs no paths that run in step.

#ifndef REGPROOF_PROVER_REFUTE_VOLATILES_H
#define REGPROOF_PROVER_REFUTE_VOLATILES_H

#include "prover/model/Flow.h"

namespace regproof::prover {

struct VolatileGap {
  /// Of After. It leads to a return, and each path through it has fewer
  /// volatile accesses than any on which Before returns.
  SegmentId Through;
  /// One of Before's.
  InstrId Access;
};

std::optional<VolatileGap> findVolatileGap(const Flow &Before,
                                           const Flow &After);

} // namespace regproof::prover

#endif
