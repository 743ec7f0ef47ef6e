// Undefined is not poison: an instruction that reads undefined bits picks some
// value for them, once, and its result is then as definite as any other. The
// rules let each premise pick for itself, so this checks afterwards that the
// picks agree.

#ifndef REGPROOF_PROVER_SEARCH_CHOICES_H
#define REGPROOF_PROVER_SEARCH_CHOICES_H

#include "prover/search/Simulation.h"

namespace regproof::prover {

/// A goal of \p Proof whose instruction of Before would have to pick twice, or
/// NoId. The simulation must have no failures.
GoalId findSplitChoice(const Rules &Logic, Simulation &Proof);

} // namespace regproof::prover

#endif
