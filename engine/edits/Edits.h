// The edits that schedulers and allocators make. Each keeps the function's
// behaviour, changes nothing if it cannot, and touches just the registers that
// it affects. Call Editor::settle() before the next one.

#ifndef REGPROOF_ENGINE_EDITS_EDITS_H
#define REGPROOF_ENGINE_EDITS_EDITS_H

#include "engine/edits/Editor.h"

namespace regproof::engine {

/// Moves \p MI before \p Pos in its block, if it depends on nothing between
/// them, and has no effect but on registers.
bool moveBefore(Editor &E, llvm::MachineInstr &MI,
                llvm::MachineBasicBlock::iterator Pos);

/// Given `New = COPY Old`, makes each read of Old read New if that copy is the
/// last def of either on every path to it. New is extended and Old shrinks.
/// \returns the number of reads that changed.
unsigned replaceDominatedUses(Editor &E, llvm::MachineInstr &Copy);

/// Copies \p Reg to a new register before \p Pos and lets that serve the reads
/// which it dominates. \returns the copy, or null if \p Reg is not live there.
llvm::MachineInstr *splitRange(Editor &E, llvm::Register Reg,
                               llvm::MachineInstr &Pos);

/// Keeps \p Reg in a stack slot: each instruction gets a register of its own,
/// reloaded before it and stored after it as needed. The target must be able to
/// spill its class.
bool spillAroundUses(Editor &E, llvm::Register Reg);

/// Repeats the def of the value that \p Use reads, just before it.
bool rematerializeAt(Editor &E, llvm::MachineOperand &Use);

/// Erases \p Old, whose work \p Merged now does. That is new in its block.
void replaceByMerged(Editor &E, llvm::ArrayRef<llvm::MachineInstr *> Old,
                     llvm::MachineInstr &Merged);

} // namespace regproof::engine

#endif
