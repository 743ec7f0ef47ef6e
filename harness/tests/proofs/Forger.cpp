#include "harness/tests/proofs/Forger.h"

using namespace llvm;
using namespace regproof::prover;

namespace regproof::harness::test {

constexpr unsigned NumReasons = unsigned(Reason::Algebra) + 1;

Forger::Forger(const Product &Programs) : Programs(Programs) {
  const Program &New = Programs.After.program();
  for (const Event &E : New.Events)
    Proof.Partners.push_back({New.Terms[E.Id].Clock});
}

bool Forger::claim(Relation R, std::mt19937 *Random) {
  const Program &Old = Programs.Before.program(),
                &New = Programs.After.program();
  SmallVector<Reason> Order = Prefers;
  if (Random) {
    // Z3 is slow, and a wrong commute seldom gets far.
    if ((*Random)() % 8 == 0)
      Order.append({Reason::Commuted, Reason::Algebra});
    std::ranges::shuffle(Order, *Random);
  }
  for (Reason By : Order) {
    Claim Added{R, By};
    Certificate Alone{Proof.Partners, {}, Proof.Unfolded};
    if (By == Reason::Algebra) {
      Added.FirstUnfolded = Alone.Unfolded.size();
      if (isExact(Old.Terms[R.Before.Node].Kind))
        Alone.Unfolded.emplace_back(BeforeSide, R.Before.Node);
      if (isExact(New.Terms[R.After.Node].Kind))
        Alone.Unfolded.emplace_back(AfterSide, R.After.Node);
      Added.NumUnfolded = Alone.Unfolded.size() - Added.FirstUnfolded;
    }
    if (By <= Reason::Commuted && !isExact(Old.Terms[R.Before.Node].Kind))
      Added.Holds = {{R.Before.Node}, {R.After.Node}};
    if (By != Reason::Thaw && By != Reason::Join)
      Added.Holds.Before.OnlyZeros = false;
    Alone.Claims = {Added};
    if (isWellFormed(Alone, Old, New) &&
        none_of(Proof.Claims,
                [&](const Claim &C) { return C.Holds == Added.Holds; })) {
      Proof.Claims.push_back(Added);
      Proof.Unfolded = std::move(Alone.Unfolded);
      return true;
    }
  }
  return false;
}

/// Takes the load of Before that has the same rank in the same point.
bool Forger::claimLoad(NodeId After) {
  auto LoadsOf = [&](Flow &F) {
    return to_vector(make_filter_range(
        F.program().nodes(Programs.After.terms()[After].Segment),
        [&](NodeId N) { return F.terms()[N].needsOrigin(); }));
  };
  for (auto [B, A] : zip(LoadsOf(Programs.Before), LoadsOf(Programs.After)))
    if (A == After)
      return claim({{B}, {A}}, nullptr);
  return false;
}

SmallVector<Rejection, 0> Forger::complete(std::mt19937 *Random) {
  for (;;) {
    auto Rejections = check(Programs, Proof, Z3);
    bool Grew = false;
    for (const Rejection &R : Rejections)
      Grew |= R.Missing && claim(*R.Missing, Random);
    if (!Grew)
      for (const Rejection &R : Rejections)
        Grew |= R.Unmet == Requirement::HasOrigin && claimLoad(R.After);
    if (!Grew)
      return Rejections;
  }
}

void Forger::corrupt(std::mt19937 &Random) {
  auto Any = [&](auto &List) -> auto & { return List[Random() % List.size()]; };
  unsigned Part = Random() % 8;
  if (Part == 0) {
    Side Of = Side(Random() % 2);
    Proof.Unfolded.emplace_back(Of, Random() % Programs[Of].terms().size());
    std::swap(Any(Proof.Unfolded), Proof.Unfolded.back());
  } else if (Part == 1 && !Proof.Partners.empty()) {
    std::swap(Any(Proof.Partners), Any(Proof.Partners));
  } else if (Part == 2 && !Proof.Partners.empty()) {
    Any(Proof.Partners) = {unsigned(Random() % 3), Random() % 2 == 0};
  } else if (!Proof.Claims.empty()) {
    Claim C = Any(Proof.Claims);
    Side Of = Side(Random() % 2);
    Piece &P = Of == BeforeSide ? C.Holds.Before : C.Holds.After;
    switch (Random() % 6) {
    case 0:
      P.Node = Random() % Programs[Of].terms().size();
      break;
    case 1:
      P.Offset = Random() % 8 * 8;
      break;
    case 2:
      P.OnlyZeros = !P.OnlyZeros;
      break;
    case 3:
      C.Holds.Before.Width = C.Holds.After.Width = Random() % 9 * 8;
      break;
    case 4:
      C = {C.Holds, Reason(Random() % NumReasons), uint16_t(Random() % 3),
           uint32_t(Random() % 3)};
      break;
    default:
      Any(Proof.Claims) = Proof.Claims.back();
      return Proof.Claims.pop_back();
    }
    (Random() % 2 ? Any(Proof.Claims) : Proof.Claims.emplace_back()) = C;
  }
}

} // namespace regproof::harness::test
