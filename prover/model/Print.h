// The model and certificates as text, for people who work on the prover.

#ifndef REGPROOF_PROVER_MODEL_PRINT_H
#define REGPROOF_PROVER_MODEL_PRINT_H

#include "prover/model/Certificate.h"

namespace regproof::prover {

void print(const Program &P, llvm::raw_ostream &OS);
void print(const Recasting &C, llvm::raw_ostream &OS);
void print(const Certificate &C, llvm::raw_ostream &OS);

} // namespace regproof::prover

#endif
