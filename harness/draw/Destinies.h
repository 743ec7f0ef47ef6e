// What a pass made of each virtual register.

#ifndef REGPROOF_HARNESS_DRAW_DESTINIES_H
#define REGPROOF_HARNESS_DRAW_DESTINIES_H

#include "harness/draw/Step.h"

namespace llvm {
class VirtRegMap;
} // namespace llvm

namespace regproof::harness {

/// From an allocator's pending \p Assignment if there is one, and else from
/// what stands in a register's place in the lines that are left.
std::vector<reports::Drawing::Destiny>
findDestinies(const StepDiff &Step, const llvm::VirtRegMap *Assignment);

} // namespace regproof::harness

#endif
