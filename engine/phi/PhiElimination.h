// Takes a function out of SSA form.

#ifndef REGPROOF_ENGINE_PHI_PHIELIMINATION_H
#define REGPROOF_ENGINE_PHI_PHIELIMINATION_H

#include "engine/coalescer/join/Join.h"

namespace llvm {
class MachineLoopInfo;
} // namespace llvm

namespace regproof::engine {

struct PhiOptions {
  /// Whether to split critical edges where that makes copies cheaper.
  bool Optimize = true;
  /// If given, is used for that and kept up to date.
  llvm::MachineLoopInfo *Loops = nullptr;
  /// If given, no copy is left between operands that do not interfere.
  JoinFilter MayJoin;
  /// If given, is told of each register whose range may have changed.
  llvm::function_ref<void(Liveness &, llvm::Register)> RangeChanged;
};

/// Replaces the PHIs of \p MF by copies, and sets the kill and dead flags of
/// the registers involved. \returns whether there were any.
bool eliminatePhis(llvm::MachineFunction &MF, const PhiOptions &Options);

} // namespace regproof::engine

#endif
