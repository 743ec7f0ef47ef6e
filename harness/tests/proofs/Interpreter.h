// A concrete interpreter for the x86-64 code that passes make of
// RandomFunction. It shares nothing with the prover but the snapshot.
//
// Undefined bits hold noise and carry a mark, which spreads to whatever may
// depend on them. So a difference in bits that Before leaves unmarked is real.

#ifndef REGPROOF_HARNESS_TESTS_PROOFS_INTERPRETER_H
#define REGPROOF_HARNESS_TESTS_PROOFS_INTERPRETER_H

#include "harness/proof/Subject.h"

namespace regproof::harness::test {

using Volatiles = llvm::DenseSet<oracle::InstrId>;

struct Specimen {
  std::shared_ptr<const ProofSubject> Subject;
  const llvm::TargetRegisterInfo *Registers;
  /// By virtual register; empty if there is no assignment.
  std::vector<llvm::MCRegister> Assigned;
  /// The instructions that access volatile memory, which a snapshot omits.
  Volatiles Marked;
};

/// Whether the two behave differently on the inputs that \p Seed picks.
bool behaveDifferently(const Specimen &Before, const Specimen &After,
                       unsigned Seed);

} // namespace regproof::harness::test

#endif
