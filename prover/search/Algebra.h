// Guesses why two differently shaped exact terms are equal. Z3 is left to the
// checker.
//
// Both are unfolded down to the terms that they seem to share. The leaves of
// After are matched with leaves of Before, and a matching under which the terms
// agree on many numbers becomes a derivation, whose assumptions the simulation
// must then show.

#ifndef REGPROOF_PROVER_SEARCH_ALGEBRA_H
#define REGPROOF_PROVER_SEARCH_ALGEBRA_H

#include "prover/search/Rules.h"

namespace regproof::prover {

/// The relations on leaves that imply another, and the operations above them.
struct Derivation {
  llvm::SmallVector<Relation, 4> Assumed;
  llvm::SmallVector<std::pair<Side, NodeId>, 6> Unfolded;
};

/// A relation as the key of a DenseMap.
using RelationKey = std::tuple<uint64_t, uint64_t, uint32_t>;
inline RelationKey pack(Relation R) {
  auto [B, A] = R;
  return {llvm::Make_64(B.Node, A.Node), llvm::Make_64(B.Offset, A.Offset),
          B.Width << 2 | B.OnlyZeros << 1 | A.OnlyZeros};
}

/// A node of Before and one of After that Z3 has not found equal.
using NodePair = std::pair<NodeId, NodeId>;

class Algebra {
public:
  Algebra(const Rules &Logic, llvm::ArrayRef<NodePair> Unequal);

  /// Whether a side of \p R is an exact operation.
  bool applies(Relation R) const;
  /// The \p Index th derivation of \p R; null past the last.
  const Derivation *derive(Relation R, unsigned Index);

private:
  struct Attempts {
    std::vector<Derivation> Found;
    /// How many ways of unfolding have been tried.
    unsigned Cuts = 0;
  };

  void search(Relation R, unsigned Cut, std::vector<Derivation> &Found);

  const Rules &Logic;
  llvm::ArrayRef<NodePair> Unequal;
  llvm::DenseMap<RelationKey, Attempts> Known;
  /// Without a bound, one wrong term has each term above it tried in each way.
  int64_t TrialsLeft;
};

} // namespace regproof::prover

#endif
