#include "prover/search/Algebra.h"
#include "prover/search/Trial.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace regproof::prover {

constexpr unsigned MaxCone = 40, MaxSteps = 128, MaxMatchings = 64;
/// A cut says how far to unfold: to where the sides seem to meet and up to two
/// levels beyond, a fixed number of levels, or else through all operations of
/// the root's kind.
constexpr unsigned NumSharingCuts = 3, NumCuts = NumSharingCuts + 3;
/// The sample of a narrower term says too little.
constexpr unsigned MinTellingWidth = 8;
constexpr int64_t MinTrials = 20'000, TrialsPerNode = 8;

static unsigned fieldOf(Piece P) { return fieldOf(P.Offset); }

/// Whether both programs mean the same by a node of this kind.
static bool isShared(Op Kind) {
  return Kind == Op::Entry || Kind == Op::Local || Kind == Op::Symbol;
}

static SmallVector<Piece, 6> inputsOf(Flow &F, NodeId Id) {
  SmallVector<Piece, 6> Inputs;
  for (unsigned I : seq<unsigned>(F.terms()[Id].NumArgs))
    F.resolveArg(Id, I, Inputs);
  return Inputs;
}

namespace {
/// One side of a relation, as far as it is unfolded.
struct Unfolding {
  Flow &Code;
  SampleValues &Samples;
  Piece Root;
  SmallVector<NodeId, 8> Unfolded;
  /// The span that is read of each field of each node.
  SmallVector<Piece, 6> Leaves;

  uint64_t keyOf(NodeId Id) const {
    return Samples.of({Id, 0, std::min<uint16_t>(Code.terms()[Id].Width, 32)});
  }
  /// The keys of the exact operations below the root.
  SmallDenseSet<uint64_t, 16> cone() const;
  /// Returns false if it reads undefined bits.
  bool unfold(const SmallDenseSet<uint64_t, 16> &Other, unsigned Cut);
  void addLeaf(Piece P);
};
} // namespace

SmallDenseSet<uint64_t, 16> Unfolding::cone() const {
  SmallDenseSet<uint64_t, 16> Keys;
  SmallVector<NodeId, MaxCone> Queue{Root.Node};
  for (unsigned At = 0; At != Queue.size() && At != MaxCone; ++At)
    if (isExact(Code.terms()[Queue[At]].Kind))
      for (Piece Input : inputsOf(Code, Queue[At]))
        if (isExact(Code.terms()[Input.Node].Kind) &&
            !is_contained(Queue, Input.Node)) {
          Queue.push_back(Input.Node);
          Keys.insert(keyOf(Input.Node));
        }
  return Keys;
}

void Unfolding::addLeaf(Piece P) {
  for (Piece &Leaf : Leaves)
    if (Leaf.Node == P.Node && fieldOf(Leaf) == fieldOf(P)) {
      unsigned End = std::max(Leaf.Offset + Leaf.Width, P.Offset + P.Width);
      Leaf.Offset = std::min(Leaf.Offset, P.Offset);
      Leaf.Width = End - Leaf.Offset;
      return;
    }
  Leaves.push_back(P);
}

bool Unfolding::unfold(const SmallDenseSet<uint64_t, 16> &Other, unsigned Cut) {
  bool IsFixed = Cut >= NumSharingCuts;
  // With how many more levels each may go.
  SmallVector<std::pair<Piece, unsigned>, 16> Queue{
      {Root, IsFixed ? Cut - NumSharingCuts + 1 : Cut}};
  for (unsigned At = 0; At != Queue.size(); ++At) {
    auto [P, Spare] = Queue[At];
    Node N = Code.terms()[P.Node];
    if (P.Node == Graph::ZeroNode || is_contained(Unfolded, P.Node))
      continue;
    if (P.OnlyZeros || N.Kind == Op::Undefined)
      return false;
    // Each push adds to a chain of these, which cost Z3 little.
    bool IsStep = N.Kind == Op::Add && N.NumArgs == 2 &&
                  Code.terms().asNumber(Code.terms().arg(P.Node, 1));
    if (!isExact(N.Kind) ||
        Unfolded.size() >= (IsStep ? MaxSteps : MaxCone / 2))
      continue;
    // Zero says nothing: a product has it from any factor.
    bool Stops = IsFixed || (N.Width >= MinTellingWidth && keyOf(P.Node) &&
                             Other.contains(keyOf(P.Node)));
    if (Cut + 1 == NumCuts ? N.Kind != Code.terms()[Root.Node].Kind
                           : Stops && !Spare)
      continue;
    Unfolded.push_back(P.Node);
    for (Piece Input : inputsOf(Code, P.Node))
      Queue.push_back({Input, Spare - Stops});
  }
  for (Piece P : make_first_range(Queue))
    if (!Code.terms().isConstant(P) && !is_contained(Unfolded, P.Node))
      addLeaf(P);
  return true;
}

Algebra::Algebra(const Rules &Logic, ArrayRef<NodePair> Unequal)
    : Logic(Logic), Unequal(Unequal),
      TrialsLeft(MinTrials + TrialsPerNode * Logic.After.terms().size()) {}

bool Algebra::applies(Relation R) const {
  // OnlyZeros must reach the edges of a phi, so the rules keep such relations.
  if (Logic.has(Op::Phi, R) && (R.Before.OnlyZeros || R.After.OnlyZeros))
    return false;
  return isExact(Logic.Before.terms()[R.Before.Node].Kind) ||
         isExact(Logic.After.terms()[R.After.Node].Kind);
}

/// The leaves of Before that leaf \p A of After may stand for.
static SmallVector<Relation, 2> guessesFor(Piece A, Relation R,
                                           const Unfolding &Old,
                                           const Unfolding &New,
                                           const Rules &Logic) {
  // What both sides have stands for itself.
  if (isShared(Logic.After.terms()[A.Node].Kind) &&
      any_of(Old.Leaves, [&](Piece B) {
        return B.Offset == A.Offset && B.Width == A.Width &&
               Logic.decide({B, A}) == Rules::Holds;
      }))
    return {};
  SmallVector<Relation, 2> Likely, Possible;
  for (Piece B : Old.Leaves) {
    Node NB = Logic.Before.terms()[B.Node];
    Relation Guess{
        {B.Node, fieldOffset(fieldOf(B)) + uint16_t(A.Offset), A.Width}, A};
    bool Fits = !NB.Width || uint16_t(A.Offset) + A.Width <= NB.Width;
    // A relation may not be its own hypothesis.
    bool IsSmaller = B.Node != R.Before.Node || A.Node != R.After.Node;
    if (!Fits || !IsSmaller || A.Width > 64 ||
        (isShared(Logic.After.terms()[A.Node].Kind) && isShared(NB.Kind)) ||
        Logic.decide(Guess) == Rules::Fails)
      continue;
    if (Old.Samples.of(Guess.Before) == New.Samples.of(A))
      Likely.push_back(Guess);
    else if (Logic.generalize(Guess))
      Possible.push_back(Guess);
  }
  return Likely.empty() ? Possible : Likely;
}

void Algebra::search(Relation R, unsigned Cut, std::vector<Derivation> &Found) {
  Unfolding Old{Logic.Before, Logic.Pairs.samples(BeforeSide), R.Before};
  Unfolding New{Logic.After, Logic.Pairs.samples(AfterSide), R.After};
  if (!Old.unfold(New.cone(), Cut) || !New.unfold(Old.cone(), Cut))
    return;
  Derivation Bare;
  for (NodeId Id : Old.Unfolded)
    Bare.Unfolded.emplace_back(BeforeSide, Id);
  for (NodeId Id : New.Unfolded)
    Bare.Unfolded.emplace_back(AfterSide, Id);

  // A leaf that has no guess stays free.
  SmallVector<SmallVector<Relation, 2>> Guesses;
  for (Piece A : New.Leaves)
    if (SmallVector<Relation, 2> Own = guessesFor(A, R, Old, New, Logic);
        !Own.empty())
      Guesses.push_back(std::move(Own));
  for (unsigned Number : seq(MaxMatchings)) {
    Derivation Matching = Bare;
    for (ArrayRef<Relation> Own : Guesses) {
      Matching.Assumed.push_back(Own[Number % Own.size()]);
      Number /= Own.size();
    }
    if (Number)
      break;
    --TrialsLeft;
    if (!agreesOnNumbers(Logic, Matching, R))
      continue;
    // A leaf that does not matter need not be equal.
    for (unsigned Index : reverse(seq(Matching.Assumed.size()))) {
      Relation Guess = Matching.Assumed[Index];
      if (Old.Samples.of(Guess.Before) == New.Samples.of(Guess.After))
        continue;
      Derivation Fewer = Matching;
      Fewer.Assumed.erase(&Fewer.Assumed[Index]);
      --TrialsLeft;
      if (agreesOnNumbers(Logic, Fewer, R))
        Matching = std::move(Fewer);
    }
    if (none_of(Found, [&](const Derivation &D) {
          return D.Assumed == Matching.Assumed;
        }))
      Found.push_back(std::move(Matching));
  }
}

const Derivation *Algebra::derive(Relation R, unsigned Index) {
  if (is_contained(Unequal, NodePair(R.Before.Node, R.After.Node)))
    return nullptr;
  Attempts &Own = Known[pack(R)];
  while (Index >= Own.Found.size() && Own.Cuts != NumCuts && TrialsLeft > 0)
    search(R, Own.Cuts++, Own.Found);
  return Index < Own.Found.size() ? &Own.Found[Index] : nullptr;
}

} // namespace regproof::prover
