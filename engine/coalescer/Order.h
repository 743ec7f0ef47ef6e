// The order in which copies are tried. When two joins exclude each other the
// earlier wins, so the copies that run most often come first.

#ifndef REGPROOF_ENGINE_COALESCER_ORDER_H
#define REGPROOF_ENGINE_COALESCER_ORDER_H

#include "engine/intervals/Numbering.h"
#include "llvm/CodeGen/MachineLoopInfo.h"

namespace regproof::engine {

/// All COPY and SUBREG_TO_REG instructions of the function, hottest first.
std::vector<llvm::MachineInstr *>
orderCopies(const Numbering &Slots, const llvm::MachineLoopInfo &Loops);

} // namespace regproof::engine

#endif
