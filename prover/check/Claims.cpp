// Each claim follows, by its reason, from what is evident and from other
// claims.

#include "prover/check/Checker.h"
#include "prover/smt/Formula.h"

using namespace llvm;

namespace regproof::prover {

static bool isSameOperation(const Node &B, const Node &A) {
  if (B.Payload != A.Payload || B.NumArgs != A.NumArgs ||
      ((isEvent(B.Does) || isEvent(A.Does)) && B.Does != A.Does))
    return false;
  // Numbers that share no bit have the same sum and union.
  if (B.IsDisjoint)
    return A.Kind == Op::Add || A.Kind == Op::Or;
  return A.Kind == B.Kind && !A.IsDisjoint;
}

/// Whether the low bits of a result follow from as many of each argument.
static bool carriesUpwards(Op Kind) {
  return is_contained(
      {Op::Add, Op::Sub, Op::Mul, Op::And, Op::Or, Op::Xor, Op::Select}, Kind);
}

/// One instruction may stand for several, and has the memory operands of all.
void Checker::checkMemoryOperands(const Node &B, const Node &A) {
  std::optional<uint64_t> Follow = Before.program().Memory->imply(
      B, *After.program().Memory, A, Programs.hosts());
  if (require(Requirement::TrueMemoryOperands, Follow.has_value()))
    Implied[A.Origin] = {AtAfter, Implied[A.Origin].second | *Follow};
}

void Checker::checkOperation(Relation R, bool IsCommuted) {
  NodeId B = R.Before.Node, A = R.After.Node;
  Node NB = Old[B], NA = New[A];
  if (!require(Requirement::SameOperation, isSameOperation(NB, NA)))
    return;
  require(Requirement::NoNewPromise,
          !(NA.ownPromises() & ~NB.Promises) &&
              (!NA.ownPromises() || !isExact(NA.Kind) || NA.Width == NB.Width));
  require(Requirement::NoNewFault,
          NA.NeededAlignment <= NB.KnownAlignment &&
              (NA.Kind != Op::Load || NA.Width <= NB.Width));
  if (NA.touchesMemory())
    checkMemoryOperands(NB, NA);
  if (!isEvent(NB.Does))
    require(Requirement::SameMemory, seeSameMemory(B, A));

  for (unsigned I : seq<unsigned>(NB.NumArgs)) {
    Value From = Old.arg(B, I);
    Value To = New.arg(A, IsCommuted ? NB.swapped(I) : I);
    auto Needed = [&](Graph &G, Value Arg, Piece Result) {
      unsigned End =
          std::min<unsigned>(Result.Offset + Result.Width, Arg.Width);
      unsigned Begin = isBitwise(NB.Kind) ? std::min(Result.Offset, End) : 0;
      bool NeedsAll = !Result.Width || !carriesUpwards(NB.Kind) ||
                      (NB.Kind == Op::Select && !I);
      return NeedsAll ? Arg : G.slice(Arg, Begin, End - Begin);
    };
    From = Needed(Before.terms(), From, R.Before);
    To = Needed(After.terms(), To, R.After);
    if (!require(Requirement::SameOperation, From.Width == To.Width))
      continue;
    Pieces OldBits, NewBits;
    Before.resolve(From, From.Width, OldBits);
    After.resolve(To, To.Width, NewBits);
    requireRefined(Requirement::Arguments, OldBits, NewBits);
  }
}

void Checker::checkJoin(Relation R) {
  Node B = Old[R.Before.Node], A = New[R.After.Node];
  // Of two phis, the lower one names the join.
  bool IsBefores = B.Kind == Op::Phi &&
                   (A.Kind != Op::Phi ||
                    Before.dominators().dominates(A.Segment, B.Segment));
  SegmentId Join = IsBefores ? B.Segment : A.Segment;
  auto CrossesEdges = [&](Flow &F, NodeId Id, const Node &N) {
    return (N.Kind == Op::Phi && N.Segment == Join) || F.isFixedAbove(Id, Join);
  };
  require(Requirement::FixedAboveJoin,
          CrossesEdges(Before, R.Before.Node, B) &&
              CrossesEdges(After, R.After.Node, A));
  for (SegmentId Pred : Before.program().Segments[Join].Preds) {
    Pieces OldBits, NewBits;
    Before.resolveEdge(R.Before, Pred, Join, OldBits);
    After.resolveEdge(R.After, Pred, Join, NewBits);
    requireRefined(Requirement::Edges, OldBits, NewBits);
  }
}

void Checker::checkPick(Relation R) {
  Node B = Old[R.Before.Node], A = New[R.After.Node];
  require(Requirement::PickIsDefined, After.isDefined(R.After));
  require(Requirement::PickIsInTime,
          A.Kind <= Op::Symbol ||
              After.dominators().dominates(A.Segment, B.Segment));
  Pieces Frozen;
  Before.resolveFrozen(R.Before, Frozen);
  requireRefined(Requirement::PickFits, Frozen, R.After);
}

void Checker::checkPicksAgree() {
  SmallVector<Relation> Picks;
  for (const Claim &C : Proof.Claims)
    if (C.By == Reason::Pick)
      Picks.push_back(C.Holds);
  std::ranges::sort(Picks, {}, [](Relation R) {
    return std::pair(R.Before.Node, R.Before.Offset);
  });
  for (auto [Index, Low] : enumerate(Picks))
    for (Relation High : drop_begin(Picks, Index + 1)) {
      unsigned Gap = High.Before.Offset - Low.Before.Offset;
      if (High.Before.Node != Low.Before.Node || Gap >= Low.Before.Width)
        break;
      unsigned Shared =
          std::min<unsigned>(Low.Before.Width - Gap, High.Before.Width);
      Piece X = Low.After.slice(Gap, Shared), Y = High.After.slice(0, Shared);
      AtBefore = High.Before.Node;
      AtAfter = High.After.Node;
      require(Requirement::PickIsUnique,
              X == Y || (New.isConstant(X) && New.isConstant(Y) &&
                         New.bitsOf(X) == New.bitsOf(Y)));
    }
}

void Checker::checkClaim(const Claim &C) {
  auto [B, A] = C.Holds;
  AtBefore = B.Node;
  AtAfter = A.Node;
  switch (C.By) {
  case Reason::Operation:
  case Reason::Commuted:
    return checkOperation(C.Holds, C.By == Reason::Commuted);
  case Reason::Pick:
    return checkPick(C.Holds);
  case Reason::Thaw: {
    Pieces Frozen;
    After.resolveFrozen(A, Frozen);
    return requireRefined(Requirement::Thawed, B, Frozen);
  }
  case Reason::Join:
    return checkJoin(C.Holds);
  case Reason::Algebra:
    require(Requirement::Identity,
            Z3.isImpossible(
                "identity",
                Formula(Programs, Proof, Claims, Z3).violatesIdentity(C)));
  }
}

} // namespace regproof::prover
