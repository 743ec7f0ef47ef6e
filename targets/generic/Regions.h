// Finds the code that runs between two kinds of instruction.

#ifndef REGPROOF_TARGETS_GENERIC_REGIONS_H
#define REGPROOF_TARGETS_GENERIC_REGIONS_H

#include "targets/Opcodes.h"

namespace regproof::targets {

/// The instructions that lie on a path from one that opens to one that closes,
/// with no other edge on it. They come in the order of the function.
std::vector<const llvm::MachineInstr *>
findEnclosed(const llvm::MachineFunction &MF,
             llvm::function_ref<RegionEdge(const llvm::MachineInstr &)> EdgeOf);

} // namespace regproof::targets

#endif
