// Writes certificates without the search, and without caring whether they are
// true: whatever premise the checker misses, it claims.

#ifndef REGPROOF_HARNESS_TESTS_PROOFS_FORGER_H
#define REGPROOF_HARNESS_TESTS_PROOFS_FORGER_H

#include "prover/check/Check.h"
#include <random>

namespace regproof::harness::test {

class Forger {
public:
  /// Starts with each event in its own place.
  explicit Forger(const prover::Product &Programs);

  /// Adds claims until the checker misses none that has a fitting reason, and
  /// returns what it still rejects. Of several reasons it takes the first in
  /// Prefers, or with \p Random any.
  llvm::SmallVector<prover::Rejection, 0>
  complete(std::mt19937 *Random = nullptr);
  /// Makes one change at random, anywhere in the certificate.
  void corrupt(std::mt19937 &Random);

  prover::Certificate Proof;
  prover::Solver Z3;
  llvm::SmallVector<prover::Reason> Prefers{
      prover::Reason::Operation, prover::Reason::Pick, prover::Reason::Thaw,
      prover::Reason::Join};

private:
  bool claim(prover::Relation R, std::mt19937 *Random);
  bool claimLoad(prover::NodeId After);

  const prover::Product &Programs;
};

} // namespace regproof::harness::test

#endif
