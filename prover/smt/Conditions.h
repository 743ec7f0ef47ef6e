// A second opinion on a certificate. Z3 decides conditions that are made from
// it and the two programs alone, with none of the checker's rules:
//
//   induction  each claim follows from those on the leaves below it, or on the
//              edges into its join; the entry's edge is the base
//   events     partners are one to one, the same function of the same bits, and
//              followed by the same successor
//   memory     any byte has the same last writer wherever it can be seen
//   faults     each load of After touches only what one of Before does
//   frame      local objects are aligned, within bounds and apart
//
// What the model knows, such as dominance and aliasing, enters as facts.

#ifndef REGPROOF_PROVER_SMT_CONDITIONS_H
#define REGPROOF_PROVER_SMT_CONDITIONS_H

#include "prover/recast/Product.h"
#include "prover/smt/Solver.h"

namespace regproof::prover {

/// Whether Z3 finds every condition valid.
bool satisfiesConditions(const Product &Programs, const Certificate &Proof,
                         Solver &Z3);

} // namespace regproof::prover

#endif
