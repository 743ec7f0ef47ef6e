// Shows with Z3 that two differently shaped exact terms are equal.
//
// Both are unfolded a few levels. The leaves of After are matched with leaves
// of Before in each plausible way, and a matching under which Z3 finds the
// terms equal becomes a list of hypotheses, which the simulation must then
// prove.

#ifndef REGPROOF_PROVER_SEARCH_ALGEBRA_H
#define REGPROOF_PROVER_SEARCH_ALGEBRA_H

#include "prover/search/Rules.h"
#include "prover/smt/Solver.h"
#include <map>

namespace regproof::prover {

using Hypotheses = llvm::SmallVector<Relation, 4>;

class Algebra {
public:
  Algebra(const Rules &Logic, Solver &Z3) : Logic(Logic), Z3(Z3) {}

  /// Whether a side of \p R is an exact operation.
  bool applies(Relation R) const;
  /// The \p Index th list of hypotheses that imply \p R; null past the last.
  const Hypotheses *explain(Relation R, unsigned Index);

private:
  void search(Relation R, unsigned BeforeDepth, unsigned AfterDepth,
              std::vector<Hypotheses> &Found);
  bool implies(const Hypotheses &Assumed, Relation R, unsigned BeforeDepth,
               unsigned AfterDepth);

  const Rules &Logic;
  Solver &Z3;
  std::map<std::array<uint32_t, 5>, std::vector<Hypotheses>> Known;
  /// Counts matchings tried, so that a wrong function costs little.
  unsigned Trials = 0;
};

} // namespace regproof::prover

#endif
