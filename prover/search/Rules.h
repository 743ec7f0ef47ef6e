// What the search expects the checker to accept: for a relation and a reason,
// the relations that it would need in turn. A mistake here costs a proof.

#ifndef REGPROOF_PROVER_SEARCH_RULES_H
#define REGPROOF_PROVER_SEARCH_RULES_H

#include "prover/model/Certificate.h"
#include "prover/search/Pairing.h"

namespace regproof::prover {

/// Two lists of resolved pieces, of which the second must refine the first.
struct Premise {
  llvm::ArrayRef<Piece> Before, After;
  /// Where they are found: for a phi the predecessor, and else Before's
  /// argument. Numbers past the last stand for the cells that an event
  /// observes.
  unsigned Position;
};

class Rules {
public:
  enum Status : uint8_t { Fails, Holds, Open };
  using Visitor = llvm::function_ref<bool(const Premise &)>;

  Rules(Flow &Before, Flow &After, const Pairing &Pairs)
      : Before(Before), After(After), Pairs(Pairs) {}

  /// Judges resolved pieces as far as that needs no claim.
  Status decide(Relation R) const;
  /// The widest relation that has the same premises as open relation \p R, or
  /// none if only Algebra could show it.
  std::optional<Relation> generalize(Relation R) const;
  /// Visits the premises of \p R while \p Visit returns true. Returns whether
  /// the reason fits and all were visited. For two events, \p R speaks of all
  /// that they observe.
  bool forEachPremise(Relation R, Reason By, Visitor Visit) const;

  /// Whether a side of \p R is a node of this kind.
  bool has(Op Kind, Relation R) const {
    return Before.terms()[R.Before.Node].Kind == Kind ||
           After.terms()[R.After.Node].Kind == Kind;
  }

  Flow &Before, &After;
  const Pairing &Pairs;

private:
  bool forEachEdge(Relation R, Visitor Visit) const;
  bool forEachArgument(Relation R, bool Commuted, Visitor Visit) const;
  bool forEachObserved(Relation R, Visitor Visit) const;
  bool canPick(Relation R) const;
};

} // namespace regproof::prover

#endif
