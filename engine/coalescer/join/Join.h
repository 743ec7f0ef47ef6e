// Removes copies by giving both sides one register.
//
//   %0 = MOV32ri 7
//   %1 = COPY %0      =>    %1 = MOV32ri 7
//   use %0, %1              use %1, %1

#ifndef REGPROOF_ENGINE_COALESCER_JOIN_JOIN_H
#define REGPROOF_ENGINE_COALESCER_JOIN_JOIN_H

#include "engine/coalescer/join/Layout.h"
#include "engine/edits/Editor.h"

namespace regproof::engine {

/// Lets the target refuse a join that nothing else forbids. The operands of the
/// copy show the sub-registers that earlier joins have given them.
using JoinFilter = llvm::function_ref<bool(
    llvm::MachineInstr &Copy, const llvm::TargetRegisterClass *Dst,
    const llvm::TargetRegisterClass *Src, const Layout &Joined)>;

struct WeightedCopy {
  llvm::MachineInstr *MI;
  /// What leaving it would cost. Must be positive.
  float Weight = 1;
};

/// Joins across as much weight of \p Copies, which come heaviest first, as it
/// can.
/// \returns the registers that were made of different classes.
llvm::SmallVector<llvm::Register>
joinCopies(Editor &E, llvm::ArrayRef<WeightedCopy> Copies, JoinFilter MayJoin);

} // namespace regproof::engine

#endif
