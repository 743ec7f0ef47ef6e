// Tries a derivation on numbers, which dismisses nearly all that are wrong.

#ifndef REGPROOF_PROVER_SEARCH_TRIAL_H
#define REGPROOF_PROVER_SEARCH_TRIAL_H

#include "prover/search/Algebra.h"

namespace regproof::prover {

/// Whether both sides of \p R come out alike whenever the assumptions of \p
/// From are made to hold.
bool agreesOnNumbers(const Rules &Logic, const Derivation &From, Relation R);

} // namespace regproof::prover

#endif
