// Looks for a certificate. Nothing in this folder is trusted.

#ifndef REGPROOF_PROVER_SEARCH_SEARCH_H
#define REGPROOF_PROVER_SEARCH_SEARCH_H

#include "prover/recast/Product.h"
#include "prover/search/Simulation.h"

namespace regproof::prover {

class Search {
public:
  /// Pairs the events, and tries to show that each pair observes the same.
  explicit Search(const Product &Programs,
                  llvm::ArrayRef<NodePair> Unequal = {});
  Search(const Search &) = delete;

  bool succeeded() const;
  /// Empty if that failed.
  std::optional<Certificate> certificate();

  const Rules &rules() const { return Logic; }
  const Simulation &goals() const { return *Goals; }

private:
  void claimUnused(Certificate &Proof);

  Pairing Pairs;
  Rules Logic;
  Algebra Equations;
  std::optional<Simulation> Goals;
};

} // namespace regproof::prover

#endif
