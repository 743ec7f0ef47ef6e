#include "prover/search/Algebra.h"
#include "prover/smt/Encode.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace regproof::prover {

constexpr unsigned MaxTrials = 1500, MaxQueries = 200, MaxLeaves = 4;

static unsigned fieldOf(Piece P) { return P.Offset >> 16; }

/// Whether both programs mean the same by a node of this kind.
static bool isShared(Op Kind) {
  return Kind == Op::Entry || Kind == Op::Symbol;
}

/// Adds to \p Leaves the span that \p P reads, \p Depth levels down, of each
/// field of each node. Returns false if it reads undefined bits.
static bool collectLeaves(Flow &F, Piece P, unsigned Depth,
                          SmallVectorImpl<Piece> &Leaves) {
  Node N = F.terms()[P.Node];
  if (P.Node == Graph::ZeroNode)
    return true;
  if (P.Faded || N.Kind == Op::Undefined)
    return false;
  if (N.Kind == Op::Constant)
    return true;
  if (isExact(N.Kind) && Depth) {
    SmallVector<Piece> Inputs;
    for (unsigned I : seq<unsigned>(N.NumArgs))
      F.resolve(F.terms().arg(P.Node, I), F.terms().arg(P.Node, I).Width,
                Inputs);
    return all_of(Inputs, [&](Piece Input) {
      return collectLeaves(F, Input, Depth - 1, Leaves);
    });
  }
  for (Piece &Leaf : Leaves)
    if (Leaf.Node == P.Node && fieldOf(Leaf) == fieldOf(P)) {
      unsigned End = std::max(Leaf.Offset + Leaf.Width, P.Offset + P.Width);
      Leaf.Offset = std::min(Leaf.Offset, P.Offset);
      Leaf.Width = End - Leaf.Offset;
      return true;
    }
  Leaves.push_back(P);
  return true;
}

static Term unfold(Solver &Z3, Flow &F, Piece P, unsigned Depth,
                   function_ref<Term(Piece)> Leaf) {
  Node N = F.terms()[P.Node];
  if (F.terms().isConstant(P))
    return Z3.number(F.terms().bitsOf(P), P.Width);
  if (!isExact(N.Kind) || !Depth)
    return Leaf(P);
  SmallVector<Term> Args;
  for (unsigned I : seq<unsigned>(N.NumArgs)) {
    SmallVector<Piece> Inputs;
    F.resolve(F.terms().arg(P.Node, I), F.terms().arg(P.Node, I).Width, Inputs);
    SmallVector<Term> Parts;
    for (Piece Input : Inputs)
      Parts.push_back(unfold(Z3, F, Input, Depth - 1, Leaf));
    Args.push_back(Z3.concat(Parts));
  }
  return Z3.extract(encodeExact(Z3, N, Args), P.Offset, P.Width);
}

/// Whether an Add at most \p Depth levels into \p P rests on a promise.
static bool promises(Flow &F, Piece P, unsigned Depth) {
  Node N = F.terms()[P.Node];
  if (!isExact(N.Kind) || !Depth)
    return false;
  SmallVector<Piece> Inputs;
  for (unsigned I : seq<unsigned>(N.NumArgs))
    F.resolve(F.terms().arg(P.Node, I), F.terms().arg(P.Node, I).Width, Inputs);
  return N.IsDisjoint ||
         any_of(Inputs, [&](Piece In) { return promises(F, In, Depth - 1); });
}

bool Algebra::applies(Relation R) const {
  // Fading must reach the edges of a phi, so the rules keep such relations.
  if (Logic.hasPhi(R) && (R.Before.Faded || R.After.Faded))
    return false;
  return isExact(Logic.Before.terms()[R.Before.Node].Kind) ||
         isExact(Logic.After.terms()[R.After.Node].Kind);
}

bool Algebra::implies(const Hypotheses &Assumed, Relation R,
                      unsigned BeforeDepth, unsigned AfterDepth) {
  // Round 0 has variables for leaves. The others have numbers, which dismiss
  // most wrong matchings without a query.
  auto Differs = [&](unsigned Round) {
    auto Name = [&](Flow &F, char Side, Piece P) {
      const Node &N = F.terms()[P.Node];
      std::string Stem = isShared(N.Kind) ? "shared" + utostr(N.Payload)
                                          : Side + utostr(P.Node);
      return encodeWords(Z3, P, 64, [&](unsigned Word) {
        std::string Full = Stem + "." + utostr(Word);
        return Round ? Z3.number(xxh3_64bits(Full + char(Round)), 64)
                     : Z3.apply(Full, 64);
      });
    };
    auto OldLeaf = [&](Piece P) { return Name(Logic.Before, 'b', P); };
    auto NewLeaf = [&](Piece P) {
      for (auto [B, A] : Assumed)
        if (A.Node == P.Node && fieldOf(A) == fieldOf(P))
          return OldLeaf(B.slice(P.Offset - A.Offset, P.Width));
      return Name(Logic.After, 'a', P);
    };
    return Z3.differ(unfold(Z3, Logic.Before, R.Before, BeforeDepth, OldLeaf),
                     unfold(Z3, Logic.After, R.After, AfterDepth, NewLeaf));
  };
  return Z3.asNumber(Differs(1))->isZero() &&
         Z3.asNumber(Differs(2))->isZero() && Z3.queries() < MaxQueries &&
         Z3.check("equal", Differs(0)) == Answer::Unsat;
}

void Algebra::search(Relation R, unsigned BeforeDepth, unsigned AfterDepth,
                     std::vector<Hypotheses> &Found) {
  SmallVector<Piece> Old, New;
  if (!collectLeaves(Logic.Before, R.Before, BeforeDepth, Old) ||
      !collectLeaves(Logic.After, R.After, AfterDepth, New) ||
      Old.size() > MaxLeaves || New.size() > MaxLeaves ||
      promises(Logic.After, R.After, AfterDepth))
    return;

  std::vector<Hypotheses> Matchings(1);
  for (Piece A : New) {
    // The matchings so far stay, as those that leave this leaf free.
    unsigned Count = Matchings.size();
    const Node &NA = Logic.After.terms()[A.Node];
    for (Piece B : Old) {
      const Node &NB = Logic.Before.terms()[B.Node];
      Relation Guess{
          {B.Node, fieldOffset(fieldOf(B)) + uint16_t(A.Offset), A.Width}, A};
      bool Fits = !NB.Width || uint16_t(A.Offset) + A.Width <= NB.Width;
      // A relation may not be its own hypothesis.
      bool Smaller = B.Node != R.Before.Node || A.Node != R.After.Node;
      if (!Fits || !Smaller || (isShared(NA.Kind) && isShared(NB.Kind)) ||
          Logic.decide(Guess) == Rules::Fails || !Logic.generalize(Guess))
        continue;
      for (unsigned I : seq(Count)) {
        Hypotheses Longer = Matchings[I];
        Longer.push_back(Guess);
        Matchings.push_back(std::move(Longer));
      }
    }
  }
  for (const Hypotheses &Assumed : Matchings)
    if (!is_contained(Found, Assumed) && ++Trials <= MaxTrials &&
        implies(Assumed, R, BeforeDepth, AfterDepth))
      Found.push_back(Assumed);
}

const Hypotheses *Algebra::explain(Relation R, unsigned Index) {
  auto [Entry, IsNew] =
      Known.try_emplace({R.Before.Node, R.Before.Offset, R.After.Node,
                         R.After.Offset, R.Before.Width});
  std::vector<Hypotheses> &Found = Entry->second;
  static constexpr std::pair<unsigned, unsigned> Depths[] = {
      {1, 1}, {1, 0}, {0, 1}, {2, 1}, {1, 2}, {2, 2}, {3, 2}, {2, 3}, {3, 3}};
  for (auto [BeforeDepth, AfterDepth] : Depths)
    if (IsNew && Trials < MaxTrials)
      search(R, BeforeDepth, AfterDepth, Found);
  return Index < Found.size() ? &Found[Index] : nullptr;
}

} // namespace regproof::prover
