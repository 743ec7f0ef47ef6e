// Works out what the prover's model of a function says of one concrete state,
// through the same encoding that Z3 is given.

#ifndef REGPROOF_HARNESS_TESTS_PROOFS_EVALUATOR_H
#define REGPROOF_HARNESS_TESTS_PROOFS_EVALUATOR_H

#include "harness/tests/proofs/MachineState.h"
#include "prover/model/Program.h"
#include "prover/smt/Solver.h"

namespace regproof::harness::test {

struct Prediction {
  llvm::APInt Bits;
  /// Clear where the model says undefined or uninterpreted.
  llvm::APInt Known;
};

/// Runs loop-free \p P. Returns the cells that it writes, and leaves its stores
/// in \p State.
std::map<prover::CellId, Prediction>
predict(const prover::Program &P, MachineState &State, prover::Solver &Z3);

} // namespace regproof::harness::test

#endif
