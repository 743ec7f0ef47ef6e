// Shows with Z3 that two differently shaped exact terms are equal.
//
// Both are unfolded a few levels. The leaves of After are matched with leaves
// of Before in each plausible way, and a matching under which Z3 finds the
// terms equal becomes a derivation, whose assumptions the simulation must
// then show.

#ifndef REGPROOF_PROVER_SEARCH_ALGEBRA_H
#define REGPROOF_PROVER_SEARCH_ALGEBRA_H

#include "prover/search/Rules.h"
#include "prover/smt/Solver.h"

namespace regproof::prover {

/// The relations on leaves that imply another, and how far down the leaves are.
struct Derivation {
  llvm::SmallVector<Relation, 4> Assumed;
  uint8_t BeforeDepth = 0, AfterDepth = 0;
};

/// A relation as the key of a DenseMap.
using RelationKey = std::tuple<uint64_t, uint64_t, uint32_t>;
inline RelationKey pack(Relation R) {
  auto [B, A] = R;
  return {llvm::Make_64(B.Node, A.Node), llvm::Make_64(B.Offset, A.Offset),
          B.Width << 2 | B.OnlyZeros << 1 | A.OnlyZeros};
}

class Algebra {
public:
  Algebra(const Rules &Logic, Solver &Z3) : Logic(Logic), Z3(Z3) {}

  /// Whether a side of \p R is an exact operation.
  bool applies(Relation R) const;
  /// The \p Index th derivation of \p R; null past the last.
  const Derivation *derive(Relation R, unsigned Index);

private:
  void search(Relation R, unsigned BeforeDepth, unsigned AfterDepth,
              std::vector<Derivation> &Found);
  bool implies(const Derivation &From, Relation R);

  const Rules &Logic;
  Solver &Z3;
  llvm::DenseMap<RelationKey, std::vector<Derivation>> Known;
  /// Counts matchings tried, so that a wrong function costs little.
  unsigned Trials = 0;
};

} // namespace regproof::prover

#endif
