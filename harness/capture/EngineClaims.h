// The engine's liveness, in the neutral form that the oracle judges.

#ifndef REGPROOF_HARNESS_CAPTURE_ENGINECLAIMS_H
#define REGPROOF_HARNESS_CAPTURE_ENGINECLAIMS_H

#include "harness/capture/Capturer.h"
#include "oracle/liveness/Claims.h"

namespace regproof::engine {
class Liveness;
} // namespace regproof::engine

namespace regproof::harness {

/// The intervals and unit ranges that the engine computes for \p MF, of which
/// \p C must be a current capture.
oracle::IntervalClaim claimEngineIntervals(const llvm::MachineFunction &MF,
                                           const oracle::Capture &C);

/// The same for intervals that were kept up through edits.
oracle::IntervalClaim claimEngineIntervals(engine::Liveness &Live,
                                           const oracle::Capture &C);

/// The physical registers that the engine finds live by stepping backward.
oracle::LiveSetClaim claimEngineLiveSets(const llvm::MachineFunction &MF,
                                         const oracle::Capture &C);

} // namespace regproof::harness

#endif
