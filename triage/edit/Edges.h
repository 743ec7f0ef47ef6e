// Edits to the control-flow graph that keep branches, successor lists and PHIs
// in agreement.

#ifndef REGPROOF_TRIAGE_EDIT_EDGES_H
#define REGPROOF_TRIAGE_EDIT_EDGES_H

#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class MachineBasicBlock;
class MachineFunction;
class MachineOperand;
} // namespace llvm

namespace regproof::triage {

/// Ends \p MBB with a jump to \p To, or with \p Condition with a branch to
/// \p To and a jump to \p Otherwise. Its old terminators and edges go.
void setBranch(llvm::MachineBasicBlock &MBB, llvm::MachineBasicBlock &To,
               llvm::ArrayRef<llvm::MachineOperand> Condition = {},
               llvm::MachineBasicBlock *Otherwise = nullptr);

/// Erases the terminators of \p MBB and all its edges, but the one to \p Kept.
void cutExits(llvm::MachineBasicBlock &MBB,
              const llvm::MachineBasicBlock *Kept = nullptr);

/// Replaces each fall-through with a jump, so that blocks can move.
void spellOutJumps(llvm::MachineFunction &MF);

void eraseUnreachableBlocks(llvm::MachineFunction &MF);

} // namespace regproof::triage

#endif
