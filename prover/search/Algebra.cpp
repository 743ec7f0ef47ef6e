#include "prover/search/Algebra.h"
#include "prover/smt/Encode.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace regproof::prover {

constexpr unsigned MaxTrials = 1500, MaxQueries = 200, MaxLeaves = 4;

static unsigned fieldOf(Piece P) { return fieldOf(P.Offset); }

/// Whether both programs mean the same by a node of this kind.
static bool isShared(Op Kind) {
  return Kind == Op::Entry || Kind == Op::Local || Kind == Op::Symbol;
}

/// Adds to \p Leaves the span that \p P reads, \p Depth levels down, of each
/// field of each node. Returns false if it reads undefined bits.
static bool collectLeaves(Flow &F, Piece P, unsigned Depth,
                          SmallVectorImpl<Piece> &Leaves) {
  Node N = F.terms()[P.Node];
  if (P.Node == Graph::ZeroNode)
    return true;
  if (P.OnlyZeros || N.Kind == Op::Undefined)
    return false;
  if (N.Kind == Op::Constant)
    return true;
  if (isExact(N.Kind) && Depth) {
    SmallVector<Piece> Inputs;
    for (unsigned I : seq<unsigned>(N.NumArgs))
      F.resolveArg(P.Node, I, Inputs);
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
    F.resolveArg(P.Node, I, Inputs);
    SmallVector<Term> Parts;
    for (Piece Input : Inputs)
      Parts.push_back(unfold(Z3, F, Input, Depth - 1, Leaf));
    Args.push_back(Z3.concat(Parts));
  }
  return Z3.extract(encodeExact(Z3, N, Args), P.Offset, P.Width);
}

bool Algebra::applies(Relation R) const {
  // OnlyZeros must reach the edges of a phi, so the rules keep such relations.
  if (Logic.has(Op::Phi, R) && (R.Before.OnlyZeros || R.After.OnlyZeros))
    return false;
  return isExact(Logic.Before.terms()[R.Before.Node].Kind) ||
         isExact(Logic.After.terms()[R.After.Node].Kind);
}

bool Algebra::implies(const Derivation &From, Relation R) {
  // Round 0 has variables for leaves. The others have numbers, which dismiss
  // most wrong matchings without a query.
  auto Differs = [&](unsigned Round) {
    auto Name = [&](Flow &F, char Side, Piece P) {
      const Node &N = F.terms()[P.Node];
      std::string Stem =
          isShared(N.Kind)
              ? formatv("shared{0}.{1}", unsigned(N.Kind), N.Payload).str()
              : Side + utostr(P.Node);
      return encodeWords(Z3, P, 64, [&](unsigned Word) {
        std::string Full = Stem + "." + utostr(Word);
        return Round ? Z3.number(xxh3_64bits(Full + char(Round)), 64)
                     : Z3.apply(Full, 64);
      });
    };
    auto OldLeaf = [&](Piece P) { return Name(Logic.Before, 'b', P); };
    auto NewLeaf = [&](Piece P) {
      for (auto [B, A] : From.Assumed)
        if (A.Node == P.Node && fieldOf(A) == fieldOf(P))
          return OldLeaf(B.slice(P.Offset - A.Offset, P.Width));
      return Name(Logic.After, 'a', P);
    };
    return Z3.differ(
        unfold(Z3, Logic.Before, R.Before, From.BeforeDepth, OldLeaf),
        unfold(Z3, Logic.After, R.After, From.AfterDepth, NewLeaf));
  };
  return Z3.asNumber(Differs(1))->isZero() &&
         Z3.asNumber(Differs(2))->isZero() && Z3.queries() < MaxQueries &&
         Z3.check("equal", Differs(0)) == Answer::Unsat;
}

void Algebra::search(Relation R, unsigned BeforeDepth, unsigned AfterDepth,
                     std::vector<Derivation> &Found) {
  SmallVector<Piece> Old, New;
  if (!collectLeaves(Logic.Before, R.Before, BeforeDepth, Old) ||
      !collectLeaves(Logic.After, R.After, AfterDepth, New) ||
      Old.size() > MaxLeaves || New.size() > MaxLeaves)
    return;

  std::vector<Derivation> Matchings{
      {{}, uint8_t(BeforeDepth), uint8_t(AfterDepth)}};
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
        Derivation Longer = Matchings[I];
        Longer.Assumed.push_back(Guess);
        Matchings.push_back(std::move(Longer));
      }
    }
  }
  for (const Derivation &Matching : Matchings) {
    if (Trials == MaxTrials || any_of(Found, [&](const Derivation &D) {
          return D.Assumed == Matching.Assumed;
        }))
      continue;
    ++Trials;
    if (implies(Matching, R))
      Found.push_back(Matching);
  }
}

const Derivation *Algebra::derive(Relation R, unsigned Index) {
  auto [Entry, IsNew] = Known.try_emplace(pack(R));
  std::vector<Derivation> &Found = Entry->second;
  static constexpr std::pair<unsigned, unsigned> Depths[] = {
      {1, 1}, {1, 0}, {0, 1}, {2, 1}, {1, 2}, {2, 2}, {3, 2}, {2, 3}, {3, 3}};
  for (auto [BeforeDepth, AfterDepth] : Depths)
    if (IsNew && Trials < MaxTrials)
      search(R, BeforeDepth, AfterDepth, Found);
  return Index < Found.size() ? &Found[Index] : nullptr;
}

} // namespace regproof::prover
