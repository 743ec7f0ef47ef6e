// Takes the frame out of a program again, so that it can be compared with the
// program that had none.
//
// Each spill slot and each place of a saved register becomes a cell, which
// loses its value if the stack pointer leaves it behind. Writes of the stack
// pointer and CFI go. In their place a call observes, in each register that the
// CFI calls saved, what an unwinder would find. The rest is checked on the way:
//
//   - The stack pointer is always a known place, and aligned.
//   - Nothing is accessed below it, or below the red zone.
//   - The objects' memory is allocated once. While it is not, nothing takes
//   their
//     addresses, and afterwards nothing may follow a pointer to them.
//   - Arguments are not freed before their call.

#ifndef REGPROOF_PROVER_RECAST_UNFRAME_H
#define REGPROOF_PROVER_RECAST_UNFRAME_H

#include "prover/recast/Copier.h"

namespace regproof::prover {

/// Null, with the reason in \p Why, unless the frame of \p After is sound and
/// has room for all that \p Layout puts into it.
std::unique_ptr<ProgramCopy> unframe(const Program &Before, const Flow &After,
                                     const FrameLayout &Layout,
                                     RecastRefusal &Why);

} // namespace regproof::prover

#endif
