#include "prover/search/Choices.h"

using namespace llvm;

namespace regproof::prover {

namespace {
/// Bits that an instruction of Before reads from one register, and what After
/// reads in their place.
struct Pick {
  Reg From, To;
  Relation Bits;
};
} // namespace

/// Whether two picks give the same to the bits that they share.
static bool agree(const Graph &After, const Pick &X, const Pick &Y) {
  Piece P = X.Bits.Before, Q = Y.Bits.Before;
  unsigned Begin = std::max(P.Offset, Q.Offset);
  unsigned End = std::min(P.Offset + P.Width, Q.Offset + Q.Width);
  if (X.From != Y.From || P.Node != Q.Node || Begin >= End)
    return true;
  P = X.Bits.After.slice(Begin - P.Offset, End - Begin);
  Q = Y.Bits.After.slice(Begin - Q.Offset, End - Begin);
  // Two copies of the same bits may fade differently.
  if (P.Faded && X.To != Y.To && P.Node != Graph::ZeroNode)
    return false;
  return P == Q || (After.isConstant(P) && After.isConstant(Q) &&
                    P.Faded == Q.Faded && After.bitsOf(P) == After.bitsOf(Q));
}

GoalId findSplitChoice(const Rules &Logic, Simulation &Proof) {
  const Graph &Old = Logic.Before.terms(), &New = Logic.After.terms();
  auto OriginOf = [&](GoalId G) {
    return Old[Proof[G].Claim.Before.Node].Origin;
  };
  std::vector<GoalId> Choosing = Proof.choices();
  sort(Choosing, [&](GoalId A, GoalId B) {
    return std::pair(OriginOf(A), A) < std::pair(OriginOf(B), B);
  });

  InstrId Instr = NoId, Partner = NoId;
  SmallVector<Pick> Picks;
  for (GoalId G : Choosing) {
    Relation Claim = Proof[G].Claim;
    unsigned Way = Proof[G].Way;
    Node B = Old[Claim.Before.Node], A = New[Claim.After.Node];
    if (std::exchange(Instr, B.Origin) != B.Origin) {
      Partner = A.Origin;
      Picks.clear();
    }
    // In another segment, After's instruction may run more often.
    if (Way >= Rules::NumWays || A.Origin != Partner || A.Segment != B.Segment)
      return G;

    bool Agreed = Logic.forEachPremise(Claim, Way, [&](const Premise &P) {
      Reg From =
          P.Via < B.NumArgs ? Old.arg(Claim.Before.Node, P.Via).Source : Reg();
      if (!From)
        return true;
      Reg To = New.arg(Claim.After.Node, Way ? B.swapped(P.Via) : P.Via).Source;
      return forEachAligned(P.Before, P.After, [&](Piece X, Piece Y, unsigned) {
        Op Kind = Old[X.Node].Kind;
        if (!X.Faded && Kind != Op::Undefined && Kind != Op::Phi)
          return true;
        Picks.push_back({From, To, {X, Y}});
        return all_of(drop_end(Picks), [&](const Pick &Earlier) {
          return agree(New, Earlier, Picks.back());
        });
      });
    });
    if (!Agreed)
      return G;
  }
  return NoId;
}

} // namespace regproof::prover
