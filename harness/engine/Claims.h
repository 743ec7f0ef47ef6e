// The engine's liveness, in the neutral form that the oracle judges.

#ifndef REGPROOF_HARNESS_ENGINE_CLAIMS_H
#define REGPROOF_HARNESS_ENGINE_CLAIMS_H

#include "harness/capture/Capture.h"
#include "oracle/liveness/Claims.h"

namespace regproof::engine {
class Liveness;
} // namespace regproof::engine

namespace regproof::harness {

/// The intervals and unit ranges that the engine computes for \p MF, of which
/// \p C must be a current capture.
oracle::IntervalClaim claimEngineIntervals(const llvm::MachineFunction &MF,
                                           const Capture &C);

/// The same for intervals that were kept up through edits.
oracle::IntervalClaim claimEngineIntervals(engine::Liveness &Live,
                                           const Capture &C);

/// The physical registers that the engine finds live by stepping backward.
oracle::LiveSetClaim claimEngineLiveSets(const llvm::MachineFunction &MF,
                                         const Capture &C);

} // namespace regproof::harness

#endif
