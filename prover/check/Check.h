// The checker, which alone decides that After refines Before. It takes one pass
// over a certificate, guesses nothing, and shares no rule with the search.
//
// The idea: the programs run in step from point to point, and have the same
// events in each. An event is the same if what it observes in After refines
// what it observes in Before. That `a` refines `b` is evident if `b` is
// undefined, or if both are the same constant, address, entry value or result
// of paired events. Otherwise a claim must say so, and give one of these
// reasons:
//
//   Operation  f(b1..bn), f(a1..an)  each ai refines bi; both see one memory
//   Commuted   likewise              with two arguments exchanged that commute
//   Pick       freeze(b), a          a refines b, is defined, and is there in
//                                    time; no other claim picks otherwise
//   Thaw       b, freeze(a)          a refines b
//   Join       a phi and a phi, or   on each edge into the join, what arrives
//              what is fixed above   in After refines what arrives in Before
//   Algebra    two exact terms       Z3 derives it from claims on their leaves
//
// Claims may lean on each other in a cycle. Every reason but Join leans on
// smaller terms, and Join on an earlier moment, so the claims hold by induction
// on the length of the execution.
//
// It cannot show that an event has moved to another point, that an
// operation has moved through a phi, or that two different uninterpreted
// instructions are equal.

#ifndef REGPROOF_PROVER_CHECK_CHECK_H
#define REGPROOF_PROVER_CHECK_CHECK_H

#include "prover/recast/Product.h"
#include "prover/smt/Solver.h"

namespace regproof::prover {

/// All that a certificate must satisfy.
enum class Requirement : uint8_t {
  WellFormed,
  ObjectFits,   ///< A local object lies within one of its kind, and is aligned.
  ObjectsApart, ///< No two of them overlap while both are alive.
  SameBranches, ///< The same conditions select the same successors.
  EventsPair,   ///< Partners are one to one.
  EventOrder,   ///< Only plain stores that cannot alias change places.
  Observations, ///< After refines what an event observes without naming it.
  SameOperation, ///< Two events, or the nodes of a claim, do the same thing.
  Arguments,     ///< After's refine Before's.
  SameMemory,    ///< A load passes nothing that may change what it finds.
  NoNewFault,    ///< An access grows no wider, and needs no more alignment.
  NoNewPromise,  ///< After's flags follow from Before's.
  TrueMemoryOperands, ///< So do its memory operands.
  PickFits,           ///< The picked bits refine those that are frozen.
  PickIsDefined,
  PickIsInTime, ///< They exist wherever Before freezes.
  PickIsUnique,
  Thawed,         ///< What After freezes refines Before's bits.
  FixedAboveJoin, ///< What is no phi of the join has one value on all its
                  ///< edges.
  Edges,
  Identity,         ///< Z3 accepts a claim by Algebra.
  HasOrigin,        ///< What may fault in After, used or not, is claimed to be
                    ///< Before's.
  KnownInstruction, ///< Before has each other uninterpreted one somewhere.
  UnmarkedIsKept,   ///< Loads that may be volatile stay, one for one, in
                    ///< order, and above the loads that followed them.
};
constexpr unsigned NumRequirements = unsigned(Requirement::UnmarkedIsKept) + 1;

struct Rejection {
  Requirement Unmet;
  /// The nodes that it concerns, where there are any.
  NodeId Before = NoId, After = NoId;
  /// What no claim covers, if that is the cause.
  std::optional<Relation> Missing;
};

/// Empty only if After refines Before.
llvm::SmallVector<Rejection, 0> check(const Product &Programs,
                                      const Certificate &C, Solver &Z3);

} // namespace regproof::prover

#endif
