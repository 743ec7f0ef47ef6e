#include "prover/search/Rules.h"

using namespace llvm;

namespace regproof::prover {

/// Whether no bit of the result depends on a higher bit of an argument.
static bool keepsLowBits(Op Kind) {
  return (Kind >= Op::Add && Kind <= Op::Xor) || Kind == Op::Select;
}

Rules::Outcome Rules::decide(Relation R) const {
  const Graph &Old = Before.terms(), &New = After.terms();
  auto [B, A] = R;
  const Node &NB = Old[B.Node], &NA = New[A.Node];
  if (NB.Kind == Op::Undefined)
    return HoldsByChoice;
  if (New.isConstant(A) && Old.isConstant(B)) {
    uint64_t Wanted = Old.bitsOf(B), Given = New.bitsOf(A);
    if (B.Faded && Wanted)
      return Given & ~Wanted ? Fails : HoldsByChoice;
    return Given == Wanted && !(A.Faded && Given) ? Holds : Fails;
  }
  if (B.Faded && New.isConstant(A) && !New.bitsOf(A))
    return HoldsByChoice;
  if (hasPhi(R))
    return Open;
  if (NA.Kind == Op::Undefined || (A.Faded && !B.Faded))
    return Fails;
  if (isExact(NB.Kind) || isExact(NA.Kind))
    return Open;

  if (NB.Kind != NA.Kind || NB.Payload != NA.Payload || B.Offset != A.Offset ||
      isEvent(NB.Does) != isEvent(NA.Does))
    return Fails;
  if (isEvent(NA.Does)) {
    const Event *Partner = Pairs.partner(A.Node);
    if (!Partner || Partner->Id != B.Node)
      return Fails;
  } else if (NB.Kind == Op::Apply || NB.Kind == Op::Load) {
    return Open;
  }
  return B.Faded ? HoldsByChoice : Holds;
}

std::optional<Relation> Rules::generalize(Relation R) const {
  if (hasPhi(R))
    return R;
  const Node &B = Before.terms()[R.Before.Node];
  const Node &A = After.terms()[R.After.Node];
  bool SameKind = B.IsDisjoint ? A.Kind == Op::Add || A.Kind == Op::Or
                               : A.Kind == B.Kind && !A.IsDisjoint;
  if (!SameKind || B.Payload != A.Payload || B.NumArgs != A.NumArgs ||
      R.Before.Offset != R.After.Offset)
    return std::nullopt;
  uint16_t Width = keepsLowBits(B.Kind) ? R.Before.Offset + R.Before.Width : 0;
  return Relation{{R.Before.Node, 0, Width}, {R.After.Node, 0, Width}};
}

/// Whether node \p Id has one value on all edges into \p Join and after it. A
/// rematerialized instruction has, wherever it stands, if its arguments have.
static bool isFixedAbove(Flow &F, NodeId Id, SegmentId Join,
                         unsigned Depth = 4) {
  Node N = F.terms()[Id];
  if (N.Kind <= Op::Symbol ||
      (N.Segment != Join && F.dominators().dominates(N.Segment, Join)))
    return true;
  if (N.Kind == Op::Phi || N.Does != Effect::None || !Depth)
    return false;
  SmallVector<Piece, 8> Inputs;
  for (unsigned I : seq<unsigned>(N.NumArgs))
    F.resolve(F.terms().arg(Id, I), F.terms().arg(Id, I).Width, Inputs);
  return all_of(Inputs, [&](Piece Input) {
    return isFixedAbove(F, Input.Node, Join, Depth - 1);
  });
}

SegmentId Rules::joinOf(Relation R) const {
  Node B = Before.terms()[R.Before.Node], A = After.terms()[R.After.Node];
  if (B.Kind == Op::Phi && ((A.Kind == Op::Phi && A.Segment == B.Segment) ||
                            isFixedAbove(After, R.After.Node, B.Segment)))
    return B.Segment;
  if (A.Kind == Op::Phi && isFixedAbove(Before, R.Before.Node, A.Segment))
    return A.Segment;
  return NoId;
}

bool Rules::forEachEdge(Relation R, Visitor Visit) const {
  SegmentId Join = joinOf(R);
  if (Join == NoId)
    return false;
  SmallVector<Piece, 4> Old, New;
  auto Cross = [&](Flow &F, Piece P, SegmentId Pred, auto &Out) {
    Out.clear();
    const Node &N = F.terms()[P.Node];
    if (N.Kind == Op::Phi && N.Segment == Join)
      F.resolveEdge(P, Pred, Out);
    else
      Out.push_back(P);
  };
  return all_of(Before.program().Segments[Join].Preds, [&](SegmentId Pred) {
    Cross(Before, R.Before, Pred, Old);
    Cross(After, R.After, Pred, New);
    return Visit({Old, New, Pred});
  });
}

bool Rules::addsFault(Relation R) const {
  const Node &B = Before.terms()[R.Before.Node],
             &A = After.terms()[R.After.Node];
  if (A.NeededAlignment > B.KnownAlignment ||
      (A.Kind == Op::Load && A.Width > B.Width))
    return true;
  if (!B.MayFault || B.Segment != A.Segment)
    return B.MayFault && !Before.dominators().dominates(B.Segment, A.Segment);
  // A call may not return.
  ArrayRef Earlier = Before.program().events(B.Segment).take_front(B.Clock);
  return any_of(Earlier.drop_front(std::min(A.Clock, B.Clock)),
                [&](const Event &E) {
                  return Before.terms()[E.Id].Does == Effect::Calls;
                });
}

bool Rules::forEachArgument(Relation R, bool Commuted, Visitor Visit) const {
  Node B = Before.terms()[R.Before.Node];
  if (Commuted && !B.commutes())
    return false;
  if (addsFault(R))
    return false;
  if (!isEvent(B.Does) && !Pairs.seeSameMemory(R.Before.Node, R.After.Node))
    return false;
  SmallVector<Piece, 4> Old, New;
  return all_of(seq<unsigned>(B.NumArgs), [&](unsigned I) {
    Value From = Before.terms().arg(R.Before.Node, I);
    Value To = After.terms().arg(R.After.Node, Commuted ? B.swapped(I) : I);
    unsigned Width = From.Width;
    // The promise that an Add is an Or speaks of the same low bits.
    if (keepsLowBits(B.Kind))
      Width = std::min<unsigned>(Width, R.Before.Offset + R.Before.Width);
    else if (To.Width != Width)
      return false;
    Old.clear();
    New.clear();
    Before.resolve(From, Width, Old);
    After.resolve(To, Width, New);
    return Visit({Old, New, I});
  });
}

bool Rules::forEachObserved(Relation R, Visitor Visit) const {
  auto ObservedBy = [](Flow &F, NodeId Id) {
    const Node &N = F.terms()[Id];
    return F.program().observed(F.program().events(N.Segment)[N.Clock]);
  };
  ArrayRef Old = ObservedBy(Before, R.Before.Node);
  ArrayRef New = ObservedBy(After, R.After.Node);
  while (!Old.empty() || !New.empty()) {
    Observed Next = New.empty() || (!Old.empty() && Old[0].Cell <= New[0].Cell)
                        ? Old[0]
                        : New[0];
    auto Take = [&](Flow &F, ArrayRef<Observed> &List) {
      SmallVector<Piece, 4> Bits;
      if (!List.empty() && List[0].Cell == Next.Cell &&
          List[0].Offset == Next.Offset &&
          List[0].Holds.Width == Next.Holds.Width) {
        F.resolve(List[0].Holds, Next.Holds.Width, Bits);
        List = List.drop_front();
      } else if (F.program().Cells[Next.Cell].LastDefinition == NoId) {
        Bits.push_back(F.program().initial(Next.Cell).slice(Next.Offset,
                                                            Next.Holds.Width));
      }
      return Bits;
    };
    auto From = Take(Before, Old), To = Take(After, New);
    // Both must agree on what is observed.
    if (From.empty() || To.empty() ||
        !Visit({From, To, Before.terms()[R.Before.Node].NumArgs + Next.Cell}))
      return false;
  }
  return true;
}

bool Rules::forEachPremise(Relation R, unsigned Way, Visitor Visit) const {
  if (hasPhi(R))
    return Way == 0 && forEachEdge(R, Visit);
  if (isEvent(Before.terms()[R.Before.Node].Does) && !R.Before.Width)
    return forEachArgument(R, Way, Visit) && forEachObserved(R, Visit);
  return generalize(R) && forEachArgument(R, Way, Visit);
}

} // namespace regproof::prover
