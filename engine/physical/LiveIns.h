// Live-in lists, from the operands alone.

#ifndef REGPROOF_ENGINE_PHYSICAL_LIVEINS_H
#define REGPROOF_ENGINE_PHYSICAL_LIVEINS_H

#include "llvm/CodeGen/MachineFunction.h"

namespace regproof::engine {

/// Lists for each block the registers that a read below needs and a def above
/// provides, with a lane mask where that is true only of a part. What the entry
/// lists comes from the caller and stays. What a landing pad lists may come
/// from the unwinder, and stays if it is needed.
void recomputeLiveIns(llvm::MachineFunction &MF);

} // namespace regproof::engine

#endif
