// How often each block runs for one call, estimated from branch probabilities.
// Ordering copies needs no more than this, and LLVM's block frequencies would
// cost a large part of what the whole coalescer does.

#ifndef REGPROOF_ENGINE_COALESCER_FREQUENCY_H
#define REGPROOF_ENGINE_COALESCER_FREQUENCY_H

#include "engine/intervals/BlockGraph.h"
#include "llvm/CodeGen/MachineLoopInfo.h"

namespace regproof::engine {

/// By block. A cycle that is no natural loop counts as running once.
std::vector<float> estimateFrequencies(const BlockGraph &Graph,
                                       const llvm::MachineLoopInfo &Loops);

} // namespace regproof::engine

#endif
