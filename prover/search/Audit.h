// Has Z3 check each step of a proof that the rules made alone: given the
// relations that a goal leant on, does its own follow? This audits the cutting
// into pieces and the rules for constants, fading, commuting and low bits.

#ifndef REGPROOF_PROVER_SEARCH_AUDIT_H
#define REGPROOF_PROVER_SEARCH_AUDIT_H

#include "prover/search/Simulation.h"

namespace regproof::prover {

/// Unsat if Z3 accepts every step of \p Proof, which must have no failures.
Answer audit(const Rules &Logic, const Simulation &Proof, Solver &Z3);

} // namespace regproof::prover

#endif
