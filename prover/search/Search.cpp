#include "prover/search/Search.h"

using namespace llvm;

namespace regproof::prover {

/// How many nodes of Before are tried for one of After that nothing uses.
constexpr unsigned MaxOriginsTried = 16;

Search::Search(const Product &Programs, ArrayRef<NodePair> Unequal)
    : Pairs(Programs.Before, Programs.After),
      Logic(Programs.Before, Programs.After, Pairs), Equations(Logic, Unequal) {
  // Algebra waits for the second run, or each wrong guess at commuting would
  // call it.
  Goals.emplace(Logic, nullptr);
  if (!Goals->gaveUp() && Pairs.mismatches().empty() &&
      !Goals->failures().empty())
    Goals.emplace(Logic, &Equations);
}

static SmallVector<NodeId> needingOrigin(const Program &P, SegmentId S) {
  return to_vector(make_filter_range(
      P.nodes(S), [&](NodeId N) { return P.Terms[N].needsOrigin(); }));
}

/// A promise that a check has found true needs no origin, but may be one.
static bool mayBeOrigin(const Node &N) {
  return N.needsOrigin() ||
         (N.Kind == Op::Apply && !N.IsInstruction && !isEvent(N.Does));
}

/// No event needs these, but the checker asks where each came from.
void Search::claimUnused(Certificate &Proof) {
  const Program &Old = Logic.Before.program(), &New = Logic.After.program();
  BitVector UsedBefore(Old.Terms.size()), UsedAfter(New.Terms.size());
  for (const Claim &C : Proof.Claims)
    if (C.By <= Reason::Commuted) {
      UsedBefore.set(C.Holds.Before.Node);
      UsedAfter.set(C.Holds.After.Node);
    }

  // Made on demand: all of Before's candidates, by their outlines.
  DenseMap<hash_code, SmallVector<NodeId, 1>> Alike;
  for (SegmentId S : seq<SegmentId>(New.Segments.size())) {
    SmallVector<NodeId> Unmatched = needingOrigin(New, S), Spare;
    erase_if(Unmatched, [&](NodeId A) { return UsedAfter[A]; });
    if (!Unmatched.empty())
      copy_if(reverse(needingOrigin(Old, S)), std::back_inserter(Spare),
              [&](NodeId B) { return !UsedBefore[B]; });
    for (NodeId A : Unmatched) {
      auto Matches = [&](NodeId B) { return Goals->addRoot(B, A); };
      // Mostly, Before has the same unused nodes in the same order.
      auto Next = reverse(MutableArrayRef(Spare).take_back(MaxOriginsTried));
      if (auto Found = find_if(Next, Matches); Found != Next.end()) {
        Spare.erase(&*Found);
        continue;
      }
      if (Alike.empty())
        for (NodeId B : seq(Old.Segments.back().EndNode))
          if (mayBeOrigin(Old.Terms[B]))
            Alike[outline(Logic.Before, B)].push_back(B);
      unsigned Tried = 0;
      for (NodeId B : Alike.lookup(outline(Logic.After, A)))
        if (Pairs.seeSameMemory(B, A) &&
            (++Tried > MaxOriginsTried || Matches(B)))
          break;
    }
  }
  Goals->extend(Proof);
}

bool Search::succeeded() const {
  return !Goals->gaveUp() && Pairs.mismatches().empty() &&
         Goals->failures().empty();
}

std::optional<Certificate> Search::certificate() {
  if (!succeeded())
    return std::nullopt;
  Certificate Proof;
  Goals->extend(Proof);
  claimUnused(Proof);
  return Proof;
}

} // namespace regproof::prover
