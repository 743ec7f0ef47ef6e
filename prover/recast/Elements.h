// A copy of a program that speaks of one element of each vector, so that a pass
// may shorten an instruction, or fold a merge into it as a mask.
//
// Which element is left open, but it is the same throughout. So each term
// stands for a family with a member for each index, and a claim holds for them
// all. A whole vector, or a reduction, is a function of such a family: if the
// members are equal at every index, so are the results. That is all that the
// checker takes of an uninterpreted function. A counterexample would take more,
// so none may come from this copy.

#ifndef REGPROOF_PROVER_RECAST_ELEMENTS_H
#define REGPROOF_PROVER_RECAST_ELEMENTS_H

#include "prover/recast/Copier.h"

namespace regproof::prover {

std::unique_ptr<ProgramCopy> byElements(Flow &Code);

} // namespace regproof::prover

#endif
