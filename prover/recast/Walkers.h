// Whether a frame is what an unwinder, or a walk along the frame pointers,
// takes it to be.

#ifndef REGPROOF_PROVER_RECAST_WALKERS_H
#define REGPROOF_PROVER_RECAST_WALKERS_H

#include "prover/recast/Copier.h"
#include "prover/recast/Pointers.h"

namespace regproof::prover {

/// That a saved register is still in its place at a call is left to the proof.
std::optional<RecastRefusal> findMisleading(const Flow &Code,
                                            const FramePointers &Places);

} // namespace regproof::prover

#endif
