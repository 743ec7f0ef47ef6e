// Finds the uninterpreted instruction that a difference is likeliest to be lost
// in, if it is no real one.

#ifndef REGPROOF_PROVER_REFUTE_HINGE_H
#define REGPROOF_PROVER_REFUTE_HINGE_H

#include "prover/Verdict.h"
#include "prover/refute/Trace.h"

namespace regproof::prover {

/// \p Wanted and \p Given are values of \p T that differ. \p Reader is where
/// After reads the second, if that is an uninterpreted store.
std::optional<Hinge> findHinge(Trace &T, const Rules &Logic, Solver &Z3,
                               Value Wanted, Value Given, Culprit Reader);

} // namespace regproof::prover

#endif
