#include "prover/search/Rules.h"

using namespace llvm;

namespace regproof::prover {

/// Whether no bit of the result depends on a higher bit of an argument.
static bool keepsLowBits(Op Kind) {
  return (Kind >= Op::Add && Kind <= Op::Xor) || Kind == Op::Select;
}

Rules::Status Rules::decide(Relation R) const {
  const Graph &Old = Before.terms(), &New = After.terms();
  auto [B, A] = R;
  const Node &NB = Old[B.Node], &NA = New[A.Node];
  if (NB.Kind == Op::Undefined ||
      (B.OnlyZeros && New.isConstant(A) && !New.bitsOf(A)))
    return Holds;
  if (New.isConstant(A) && Old.isConstant(B)) {
    uint64_t Wanted = Old.bitsOf(B), Given = New.bitsOf(A);
    if (B.OnlyZeros)
      return Given & ~Wanted ? Fails : Holds;
    return Given == Wanted && !(A.OnlyZeros && Given) ? Holds : Fails;
  }
  if (has(Op::Phi, R))
    return Open;
  if (NA.Kind == Op::Undefined || (A.OnlyZeros && !B.OnlyZeros))
    return Fails;
  if (has(Op::Freeze, R) || isExact(NB.Kind) || isExact(NA.Kind))
    return Open;

  if (NB.Kind != NA.Kind || NB.Payload != NA.Payload || B.Offset != A.Offset ||
      isEvent(NB.Does) != isEvent(NA.Does))
    return Fails;
  if (isEvent(NA.Does)) {
    const Event *Partner = Pairs.partner(A.Node);
    return Partner && Partner->Id == B.Node ? Holds : Fails;
  }
  return NB.Kind == Op::Apply || NB.Kind == Op::Load ? Open : Holds;
}

std::optional<Relation> Rules::generalize(Relation R) const {
  if (has(Op::Phi, R))
    return R;
  if (Before.terms()[R.Before.Node].Kind == Op::Freeze)
    R.Before.OnlyZeros = R.After.OnlyZeros = false;
  if (has(Op::Freeze, R))
    return R;
  const Node &B = Before.terms()[R.Before.Node];
  const Node &A = After.terms()[R.After.Node];
  bool SameKind = B.IsDisjoint ? A.Kind == Op::Add || A.Kind == Op::Or
                               : A.Kind == B.Kind && !A.IsDisjoint;
  if (!SameKind || B.Payload != A.Payload || B.NumArgs != A.NumArgs)
    return std::nullopt;
  R.Before.OnlyZeros = R.After.OnlyZeros = false;
  if (isBitwise(B.Kind) && R.Before.Width)
    return R;
  if (R.Before.Offset != R.After.Offset)
    return std::nullopt;
  uint16_t Width = keepsLowBits(B.Kind) ? R.Before.Offset + R.Before.Width : 0;
  return Relation{{R.Before.Node, 0, Width}, {R.After.Node, 0, Width}};
}

bool Rules::forEachEdge(Relation R, Visitor Visit) const {
  Node B = Before.terms()[R.Before.Node], A = After.terms()[R.After.Node];
  SegmentId Join = NoId;
  if (B.Kind == Op::Phi && ((A.Kind == Op::Phi && A.Segment == B.Segment) ||
                            After.isFixedAbove(R.After.Node, B.Segment)))
    Join = B.Segment;
  else if (A.Kind == Op::Phi && Before.isFixedAbove(R.Before.Node, A.Segment))
    Join = A.Segment;
  else
    return false;
  return all_of(Before.program().Segments[Join].Preds, [&](SegmentId Pred) {
    SmallVector<Piece, 4> Old, New;
    Before.resolveEdge(R.Before, Pred, Join, Old);
    After.resolveEdge(R.After, Pred, Join, New);
    return Visit({Old, New, Pred});
  });
}

bool Rules::forEachArgument(Relation R, bool Commuted, Visitor Visit) const {
  Node B = Before.terms()[R.Before.Node];
  if (Commuted && !B.commutes())
    return false;
  if (!isEvent(B.Does) && !Pairs.seeSameMemory(R.Before.Node, R.After.Node))
    return false;
  SmallVector<Piece, 4> Old, New;
  return all_of(seq<unsigned>(B.NumArgs), [&](unsigned I) {
    Value From = Before.terms().arg(R.Before.Node, I);
    Value To = After.terms().arg(R.After.Node, Commuted ? B.swapped(I) : I);
    unsigned Width = From.Width;
    if (isBitwise(B.Kind) && (I || B.Kind != Op::Select)) {
      Width = R.Before.Width;
      From = Before.terms().slice(From, R.Before.Offset, Width);
      To = After.terms().slice(To, R.After.Offset, Width);
    } else if (keepsLowBits(B.Kind)) {
      // The promise that an Add is an Or speaks of the same low bits.
      Width = std::min<unsigned>(Width, R.Before.Offset + R.Before.Width);
    } else if (To.Width != Width) {
      return false;
    }
    Old.clear();
    New.clear();
    Before.resolve(From, Width, Old);
    After.resolve(To, Width, New);
    return Visit({Old, New, I});
  });
}

bool Rules::forEachObserved(Relation R, Visitor Visit) const {
  NodeId B = R.Before.Node, A = R.After.Node;
  auto VisitPlace = [&](const Observed &Place) {
    SmallVector<Piece, 4> Old, New;
    return Before.resolveObserved(B, Place, Old) &&
           After.resolveObserved(A, Place, New) &&
           Visit({Old, New, Before.terms()[B].NumArgs + Place.Cell});
  };
  return all_of(Before.program().observed(B), VisitPlace) &&
         all_of(After.program().observed(A), VisitPlace);
}

bool Rules::canPick(Relation R) const {
  Node B = Before.terms()[R.Before.Node], A = After.terms()[R.After.Node];
  return B.Kind == Op::Freeze && !R.Before.OnlyZeros &&
         After.isDefined(R.After) &&
         (A.Kind <= Op::Symbol ||
          After.dominators().dominates(A.Segment, B.Segment));
}

bool Rules::forEachPremise(Relation R, Reason By, Visitor Visit) const {
  SmallVector<Piece, 4> Frozen;
  switch (By) {
  case Reason::Operation:
  case Reason::Commuted:
    if (has(Op::Phi, R) || has(Op::Freeze, R) || !generalize(R) ||
        !forEachArgument(R, By == Reason::Commuted, Visit))
      return false;
    return !isEvent(Before.terms()[R.Before.Node].Does) ||
           forEachObserved(R, Visit);
  case Reason::Pick:
    if (!canPick(R))
      return false;
    Before.resolveFrozen(R.Before, Frozen);
    return Visit({Frozen, R.After, NoId});
  case Reason::Thaw:
    if (After.terms()[R.After.Node].Kind != Op::Freeze)
      return false;
    After.resolveFrozen(R.After, Frozen);
    return Visit({R.Before, Frozen, NoId});
  case Reason::Join:
    return forEachEdge(R, Visit);
  case Reason::Algebra:
    break;
  }
  llvm_unreachable("Algebra finds its own premises");
}

} // namespace regproof::prover
