#include "prover/model/Certificate.h"

using namespace llvm;

namespace regproof::prover {

ClaimIndex::ClaimIndex(ArrayRef<Claim> Claims)
    : Claims(Claims), Last(Claims.size()), Previous(Claims.size()) {
  for (auto [Index, C] : enumerate(Claims)) {
    auto Entry =
        Last.try_emplace({C.Holds.Before.Node, C.Holds.After.Node}, NoId).first;
    Previous[Index] = std::exchange(Entry->second, Index);
  }
}

bool ClaimIndex::any(NodeId Before, NodeId After,
                     function_ref<bool(const Claim &)> Test) const {
  auto Entry = Last.find({Before, After});
  for (uint32_t I = Entry == Last.end() ? NoId : Entry->second; I != NoId;
       I = Previous[I])
    if (Test(Claims[I]))
      return true;
  return false;
}

static bool liesIn(const Graph &G, Piece P) {
  if (P.Node >= G.size() || G[P.Node].Kind == Op::Incoming)
    return false;
  unsigned Width = G[P.Node].Kind == Op::Constant ? 64 : G[P.Node].Width;
  return !Width || uint64_t(P.Offset) + P.Width <= Width;
}

static bool isWellFormed(const Claim &C, const Graph &Before,
                         const Graph &After) {
  auto [B, A] = C.Holds;
  if (!liesIn(Before, B) || !liesIn(After, A) || B.Width != A.Width)
    return false;
  const Node &Old = Before[B.Node], &New = After[A.Node];
  bool IsPlain = !B.OnlyZeros && !A.OnlyZeros;
  auto Computes = [](const Node &N) {
    return N.Kind >= Op::Apply && !isEvent(N.Does);
  };
  switch (C.By) {
  case Reason::Operation:
  case Reason::Commuted:
    return IsPlain && Computes(Old) && Computes(New) &&
           (B.Offset == A.Offset || (B.Width && isBitwise(Old.Kind))) &&
           (B.Width ? isExact(Old.Kind) : !B.Offset);
  case Reason::Pick:
    return B.Width && !B.OnlyZeros && Old.Kind == Op::Freeze;
  case Reason::Thaw:
    return B.Width && New.Kind == Op::Freeze;
  case Reason::Join:
    return B.Width && (Old.Kind == Op::Phi || New.Kind == Op::Phi);
  case Reason::Algebra:
    return B.Width && IsPlain;
  }
  return false;
}

bool isWellFormed(const Certificate &C, const Program &Before,
                  const Program &After) {
  if (Before.Segments.size() != After.Segments.size() ||
      C.Partners.size() != After.Events.size())
    return false;
  for (auto [E, With] : zip(After.Events, C.Partners))
    if (With.Position >= Before.Segments[After.Terms[E.Id].Segment].NumEvents)
      return false;
  return all_of(C.Claims, [&](const Claim &Each) {
    return uint64_t(Each.FirstUnfolded) + Each.NumUnfolded <=
               C.Unfolded.size() &&
           isWellFormed(Each, Before.Terms, After.Terms);
  });
}

} // namespace regproof::prover
