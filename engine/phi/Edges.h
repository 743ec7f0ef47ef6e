// Which critical edges get a block of their own for the copies of PHIs.

#ifndef REGPROOF_ENGINE_PHI_EDGES_H
#define REGPROOF_ENGINE_PHI_EDGES_H

#include "llvm/CodeGen/MachineLoopInfo.h"

namespace regproof::engine {

/// Splits each edge whose copies cannot stand in its predecessor and, if
/// \p Optimize is set, each whose copies would cost more there. Updates
/// \p Loops, which may be null.
/// \returns whether it split any.
bool splitPhiEdges(llvm::MachineFunction &MF, bool Optimize,
                   llvm::MachineLoopInfo *Loops);

/// The terminator of \p Pred that defines \p Reg, if one does.
llvm::MachineOperand *terminatorDef(llvm::MachineBasicBlock &Pred,
                                    llvm::Register Reg);

} // namespace regproof::engine

#endif
