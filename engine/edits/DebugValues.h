// Keeps debug instructions from naming a register that holds something else.
// A variable without a location is a loss; one with a wrong location is a lie.

#ifndef REGPROOF_ENGINE_EDITS_DEBUGVALUES_H
#define REGPROOF_ENGINE_EDITS_DEBUGVALUES_H

#include "engine/intervals/Liveness.h"

namespace regproof::engine {

/// An operand of a debug instruction, and the value that it means.
struct DebugUse {
  llvm::MachineOperand *Op;
  /// A read here sees what the debug instruction sees.
  CodeSlot At;
  /// The segment that is live there, or else the last that ended above it in
  /// its block. Null if there is neither.
  const LiveSegment *Held;

  bool isLive() const { return Held && At <= Held->End; }

  /// Leaves the variable without a location.
  void drop() const {
    Op->setReg(llvm::Register());
    Op->setSubReg(0);
  }
};

/// Solves no range if \p Reg has no debug use.
llvm::SmallVector<DebugUse, 4> debugUses(Liveness &Live, llvm::Register Reg);

/// Drops the debug uses of \p Reg at points where it is not live.
void dropDeadDebugUses(Liveness &Live, llvm::Register Reg);

/// Forgets each lowered PHI whose register is no longer live into its block.
void dropDeadDebugPhis(Liveness &Live, llvm::MachineFunction &MF);

} // namespace regproof::engine

#endif
