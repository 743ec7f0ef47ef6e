// The model and certificates as text, for people who work on the prover.

#ifndef REGPROOF_PROVER_MODEL_PRINT_H
#define REGPROOF_PROVER_MODEL_PRINT_H

#include "prover/model/Certificate.h"
#include "prover/model/Flow.h"

namespace regproof::prover {

void print(const Program &P, llvm::raw_ostream &OS);
/// Resolved \p Bits as one term, \p Depth levels deep. `@3` names
/// instruction 3.
void print(Flow &Code, Piece Bits, unsigned Depth, llvm::raw_ostream &OS);
void print(const Recasting &C, llvm::raw_ostream &OS);
void print(const Certificate &C, llvm::raw_ostream &OS);

} // namespace regproof::prover

#endif
