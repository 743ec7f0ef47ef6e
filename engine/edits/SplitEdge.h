// Splits an edge of the control-flow graph.
//
//   bb.0: JCC %bb.2            bb.0: JCC (inverted) %bb.1
//   bb.1: ...            =>    bb.3: JMP %bb.2
//   bb.2: ...                  bb.1: ...

#ifndef REGPROOF_ENGINE_EDITS_SPLITEDGE_H
#define REGPROOF_ENGINE_EDITS_SPLITEDGE_H

#include "engine/edits/Editor.h"

namespace regproof::engine {

/// Puts a new block on the edge, right after \p From in the layout.
/// \returns it, or null if the branch cannot be redirected.
llvm::MachineBasicBlock *splitEdge(llvm::MachineBasicBlock &From,
                                   llvm::MachineBasicBlock &To);

/// Whether the next function would succeed.
bool canSplitEdge(const llvm::MachineBasicBlock &From,
                  const llvm::MachineBasicBlock &To);

/// As the first, keeping the liveness of \p E true.
llvm::MachineBasicBlock *splitEdge(Editor &E, llvm::MachineBasicBlock &From,
                                   llvm::MachineBasicBlock &To);

} // namespace regproof::engine

#endif
