// What each copy costs, and so the order in which they are tried.

#ifndef REGPROOF_ENGINE_COALESCER_ORDER_H
#define REGPROOF_ENGINE_COALESCER_ORDER_H

#include "engine/coalescer/join/Join.h"
#include "llvm/CodeGen/MachineLoopInfo.h"

namespace regproof::engine {

/// All COPY and SUBREG_TO_REG instructions of the function, heaviest first.
std::vector<WeightedCopy> orderCopies(const BlockGraph &Graph,
                                      const llvm::MachineLoopInfo &Loops);

} // namespace regproof::engine

#endif
