// Predicated instructions. One that only computes chooses between its result
// and the old value. A run of them in which any does more is a branch, as it
// was before if-conversion.

#ifndef REGPROOF_PROVER_LOWER_PREDICATES_H
#define REGPROOF_PROVER_LOWER_PREDICATES_H

#include "prover/lower/Context.h"

namespace regproof::prover {

/// The condition code of instruction \p I, if its target has such codes and it
/// is not "always".
std::optional<unsigned> predicateOf(const Context &C, InstrId I);

/// Whether \p MI does more than write registers.
bool hasEffect(const llvm::MachineInstr &MI);

/// Instructions under one test of the same flags, or its opposite.
struct PredicatedRun {
  InstrId End = NoId;
  /// Whether either way may leave the block.
  bool Leaves = false;
  /// Where its block goes if its last instruction is skipped, if that is known.
  BlockId ShortCut = NoId;
};

/// The run that starts at \p First and ends at \p Limit or before, if it is a
/// branch.
std::optional<PredicatedRun> findBranchingRun(const Context &C, InstrId First,
                                              InstrId Limit);

} // namespace regproof::prover

#endif
