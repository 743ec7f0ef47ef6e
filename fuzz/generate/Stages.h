// Turns a generated function into one for an earlier or a later stage of the
// backend. Only its shape is kept, not its behaviour: any valid function is as
// good a test as any other.

#ifndef REGPROOF_FUZZ_GENERATE_STAGES_H
#define REGPROOF_FUZZ_GENERATE_STAGES_H

#include "fuzz/generate/Catalog.h"
#include "fuzz/generate/Random.h"

namespace regproof::fuzz {

/// One def to a register, with PHI, INSERT_SUBREG and REG_SEQUENCE.
void convertToSSA(const Catalog &Known, llvm::MachineFunction &MF);

/// Inline assembly that clobbers most registers, so that an allocator must
/// split and spill even a small function.
void addPressure(const Catalog &Known, llvm::MachineFunction &MF, Random &Dice);

/// Puts a block on each edge of a branch, and gives the two the same first and
/// last instructions. It leaves liveness to be repaired.
void addLikeArms(llvm::MachineFunction &MF, Random &Dice);

/// Copies that pass values along a row of physical registers and back, as an
/// allocator's evictions leave them. It leaves liveness to be repaired.
void addSpillChain(const Catalog &Known, llvm::MachineFunction &MF,
                   Random &Dice);

/// Physical registers, chosen from a few so that they are reused a lot, with
/// live-in lists and flags. Some instructions are predicated or bundled.
void assignRegisters(const Catalog &Known, llvm::MachineFunction &MF,
                     Random &Dice);

} // namespace regproof::fuzz

#endif
