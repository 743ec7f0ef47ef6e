// Spills and reloads that LLVM or the target recognizes, and that have no entry
// among the exact meanings.

#ifndef REGPROOF_PROVER_LOWER_SPILLS_H
#define REGPROOF_PROVER_LOWER_SPILLS_H

#include "prover/lower/Operands.h"

namespace regproof::prover {

/// Whether \p I has the operands of a spill or a reload. If it then has an
/// exact meaning, it stands for a copy, and passes undefined bits on.
bool movesSpill(const Operands &I);

/// Returns false, and writes nothing, if \p I is no such instruction.
bool lowerSpill(Operands &I);

} // namespace regproof::prover

#endif
