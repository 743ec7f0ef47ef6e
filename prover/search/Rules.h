// The rules by which bits of After refine bits of Before, which means that they
// equal them wherever Before defines them, at every point that has both.
//
//   b undefined                            holds, whatever a is
//   constants, entry values, symbols       hold if they are the same
//   results of events                      hold if the events are paired
//   f(b1..bn), f(a1..an)                   if each ai refines bi, perhaps with
//                                          two commuted, and both see the same
//                                          memory
//   phi(b1..bn), phi(a1..an) at one join   if each ai refines bi
//   phi(b1..bn), a fixed above the join    if a refines each bi; and mirrored
//
// A cycle of rules passes through a phi, so it is an induction on the length of
// the execution. No rule moves an operation through a phi, or a load to another
// segment unless it reads constant memory.

#ifndef REGPROOF_PROVER_SEARCH_RULES_H
#define REGPROOF_PROVER_SEARCH_RULES_H

#include "prover/search/Pairing.h"

namespace regproof::prover {

/// That After refines Before. With a width of 0 it speaks of all results of two
/// nodes, or for two events, of all that they observe.
struct Relation {
  Piece Before, After;
  bool operator==(const Relation &) const = default;
};

/// Two lists of resolved pieces, of which the second must refine the first.
struct Premise {
  llvm::ArrayRef<Piece> Before, After;
  /// For a phi, the predecessor. Otherwise Before's argument; numbers past the
  /// last stand for what an event observes besides.
  unsigned Via;
};

class Rules {
public:
  /// The most ways in which one relation can follow from others.
  static constexpr unsigned NumWays = 2;

  enum Outcome : uint8_t {
    Fails,
    Holds,
    /// Holds only since Before leaves some of these bits undefined.
    HoldsByChoice,
    /// Depends on other relations.
    Open,
  };

  Rules(Flow &Before, Flow &After, const Pairing &Pairs)
      : Before(Before), After(After), Pairs(Pairs) {}

  /// Judges resolved pieces by the rules that have no premises.
  Outcome decide(Relation R) const;
  /// The widest relation that has the same premises as open relation \p R, or
  /// none if no rule fits it.
  std::optional<Relation> generalize(Relation R) const;
  /// Visits the premises of one way to derive \p R, while \p Visit returns
  /// true. Returns whether there is such a way and all were visited.
  bool forEachPremise(Relation R, unsigned Way,
                      llvm::function_ref<bool(const Premise &)> Visit) const;

  bool hasPhi(Relation R) const {
    return Before.terms()[R.Before.Node].Kind == Op::Phi ||
           After.terms()[R.After.Node].Kind == Op::Phi;
  }
  /// Whether After's access may fault where the like one of Before does not.
  bool addsFault(Relation R) const;
  /// The join whose edges the premises of \p R speak of, or NoId.
  SegmentId joinOf(Relation R) const;

  Flow &Before, &After;
  const Pairing &Pairs;

private:
  using Visitor = llvm::function_ref<bool(const Premise &)>;
  bool forEachEdge(Relation R, Visitor Visit) const;
  bool forEachArgument(Relation R, bool Commuted, Visitor Visit) const;
  bool forEachObserved(Relation R, Visitor Visit) const;
};

} // namespace regproof::prover

#endif
