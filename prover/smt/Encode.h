// What the exact operations mean, as solver terms.

#ifndef REGPROOF_PROVER_SMT_ENCODE_H
#define REGPROOF_PROVER_SMT_ENCODE_H

#include "prover/model/Graph.h"
#include "prover/smt/Solver.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace regproof::prover {

/// The result of exact operation \p N on \p Args.
Term encodeExact(Solver &S, const Node &N, llvm::ArrayRef<Term> Args);

/// The bits of \p P, cut from the words of \p WordWidth bits that
/// `Word(Index)` gives for its node. Ignores OnlyZeros.
Term encodeWords(Solver &S, Piece P, unsigned WordWidth,
                 llvm::function_ref<Term(unsigned)> Word);

} // namespace regproof::prover

#endif
