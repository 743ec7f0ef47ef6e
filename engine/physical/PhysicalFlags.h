// The kill and dead flags of physical registers.

#ifndef REGPROOF_ENGINE_PHYSICAL_PHYSICALFLAGS_H
#define REGPROOF_ENGINE_PHYSICAL_PHYSICALFLAGS_H

#include "llvm/CodeGen/MachineFunction.h"

namespace regproof::engine {

/// Sets `killed` and `dead` on just the operands of which no part is needed
/// afterwards, given true live-in lists. A bundle gets them on its header.
/// Reserved registers keep theirs.
void recomputePhysicalFlags(llvm::MachineFunction &MF);

} // namespace regproof::engine

#endif
