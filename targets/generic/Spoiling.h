// Finds reads of a physical register that a write of an overlapping one may
// have left in a state which the model does not give.

#ifndef REGPROOF_TARGETS_GENERIC_SPOILING_H
#define REGPROOF_TARGETS_GENERIC_SPOILING_H

#include "targets/Inspection.h"

namespace regproof::targets {

/// The first instruction that, on some path, reads a register after a write
/// that \p Spoils it and before one that covers it. Null if there is none.
/// Copies and pending assignments count like any other read or write, and \p
/// Given as written on entry.
const llvm::MachineInstr *findSpoiledRead(
    const Inspection &In,
    llvm::function_ref<bool(llvm::MCRegister Written, llvm::MCRegister Other)>
        Spoils,
    llvm::ArrayRef<llvm::MCRegister> Given = {});

} // namespace regproof::targets

#endif
