// The register coalescer.
//
// It works in rounds. Each erases the copies that move nothing, joins what it
// can of the rest, and then tries to remove each survivor by other means.
// Ranges shrink as that happens, so the next round takes up again the copies
// whose registers have changed. There is no limit on the size of a register.

#ifndef REGPROOF_ENGINE_COALESCER_COALESCER_H
#define REGPROOF_ENGINE_COALESCER_COALESCER_H

#include "engine/coalescer/join/Join.h"

namespace llvm {
class MachineLoopInfo;
} // namespace llvm

namespace regproof::engine {

/// Removes copies from \p MF, which should be in two-address form. Leaves the
/// control flow as it is, and the flags and debug values true.
/// \returns whether anything may have changed.
bool coalesce(llvm::MachineFunction &MF, const llvm::MachineLoopInfo &Loops,
              JoinFilter MayJoin);

} // namespace regproof::engine

#endif
