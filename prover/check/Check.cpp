// When a premise counts as shown, and the order of the checks.

#include "prover/check/Checker.h"

using namespace llvm;

namespace regproof::prover {

Checker::Checker(const Product &Programs, const Certificate &Proof, Solver &Z3)
    : Programs(Programs), Before(Programs.Before), After(Programs.After),
      Old(Before.terms()), New(After.terms()), Proof(Proof),
      Claims(Proof.Claims), Z3(Z3), Permuted(After.program().Segments.size()) {}

bool Checker::require(Requirement R, bool IsMet) {
  if (!IsMet)
    Rejections.push_back({R, AtBefore, AtAfter});
  return IsMet;
}

bool Checker::isEvident(Piece B, Piece A) const {
  const Node &NB = Old[B.Node], &NA = New[A.Node];
  if (NB.Kind == Op::Undefined)
    return true;
  if (New.isConstant(A)) {
    uint64_t Ones = New.bitsOf(A);
    if (!Old.isConstant(B))
      return B.OnlyZeros && !Ones;
    if (B.OnlyZeros)
      return !(Ones & ~Old.bitsOf(B));
    return Ones == Old.bitsOf(B) && !(A.OnlyZeros && Ones);
  }

  if (NB.Kind != NA.Kind || B.Offset != A.Offset ||
      (A.OnlyZeros && !B.OnlyZeros))
    return false;
  if (NA.Kind == Op::Entry || NA.Kind == Op::Local || NA.Kind == Op::Symbol)
    return NB.Payload == NA.Payload;
  return isEvent(NA.Does) && partnerOf(NA.Segment, NA.Clock) == B.Node;
}

bool Checker::isClaimed(Piece B, Piece A) const {
  return Claims.any(B.Node, A.Node, [&](const Claim &C) {
    auto [From, To] = C.Holds;
    // Keeping only the zeros of both sides keeps a refinement.
    bool IsAsStrong =
        B.OnlyZeros || (!From.OnlyZeros && (To.OnlyZeros || !A.OnlyZeros));
    return IsAsStrong && B.Offset - From.Offset == A.Offset - To.Offset &&
           (!From.Width || (From.Offset <= B.Offset &&
                            B.Offset + B.Width <= From.Offset + From.Width));
  });
}

/// The lists must be resolved, and equally wide.
void Checker::requireRefined(Requirement R, ArrayRef<Piece> OldBits,
                             ArrayRef<Piece> NewBits) {
  forEachAligned(OldBits, NewBits, [&](Piece B, Piece A, unsigned) {
    if (!require(R, isEvident(B, A) || isClaimed(B, A)))
      Rejections.back().Missing = {B, A};
    return true;
  });
}

SmallVector<Rejection, 0> Checker::run() && {
  checkFrame();
  auto Points = seq<SegmentId>(Permuted.size());
  // All else takes the partners to be one to one.
  if (!all_of(Points, [&](SegmentId S) { return checkPairing(S); }))
    return std::move(Rejections);
  for (SegmentId S : Points)
    checkEvents(S);
  for (const Claim &C : Proof.Claims)
    checkClaim(C);
  checkPicksAgree();
  checkLoads();
  AtBefore = NoId;
  for (auto [Instr, Found] : Implied) {
    AtAfter = Found.first;
    require(Requirement::TrueMemoryOperands,
            Found.second == After.program().claimedPositions(Instr));
  }
  return std::move(Rejections);
}

SmallVector<Rejection, 0> check(const Product &Programs, const Certificate &C,
                                Solver &Z3) {
  if (!isWellFormed(C, Programs.Before.program(), Programs.After.program()))
    return {{Requirement::WellFormed}};
  return Checker(Programs, C, Z3).run();
}

} // namespace regproof::prover
