#include "prover/search/Trial.h"
#include <random>

using namespace llvm;

namespace regproof::prover {

/// Carries and comparisons go wrong only on rare numbers.
constexpr unsigned PlainRounds = 6, RoundsWithFlags = 96;

namespace {

/// Both terms as one list of steps, so that a round resolves nothing.
class Sampling {
public:
  Sampling(const Rules &Logic, const Derivation &From, Relation R);
  bool agrees();

private:
  struct Computed {
    Node Does;
    /// Their Node indexes Steps. A leaf or a constant has none.
    SmallVector<SmallVector<Piece, 2>, 3> Args;
    uint64_t Result = 0;
  };

  void translate(Side Of, Piece P, SmallVectorImpl<Piece> &Out);
  unsigned stepFor(Side Of, NodeId Id, unsigned Word);
  uint64_t valueOf(ArrayRef<Piece> Pieces) const;
  uint64_t rareNumber(std::minstd_rand &Random, uint64_t Last) const;
  Flow &flow(Side Of) const {
    return Of == BeforeSide ? Logic.Before : Logic.After;
  }

  const Rules &Logic;
  const Derivation &From;
  SmallVector<Computed, 16> Steps;
  SmallDenseMap<std::tuple<unsigned, uint64_t, unsigned>, unsigned, 16> Index;
  std::array<SmallVector<Piece, 2>, 2> Roots;
  SmallVector<uint64_t, 4> Constants{0};
  bool HasFlags = false;
};

} // namespace

Sampling::Sampling(const Rules &Logic, const Derivation &From, Relation R)
    : Logic(Logic), From(From) {
  translate(BeforeSide, R.Before, Roots[BeforeSide]);
  translate(AfterSide, R.After, Roots[AfterSide]);
}

void Sampling::translate(Side Of, Piece P, SmallVectorImpl<Piece> &Out) {
  if (Of == AfterSide && !is_contained(From.Unfolded, std::pair(Of, P.Node)))
    for (auto [B, A] : From.Assumed)
      if (A.Node == P.Node && fieldOf(A.Offset) == fieldOf(P.Offset))
        return translate(BeforeSide, B.slice(P.Offset - A.Offset, P.Width),
                         Out);
  for (unsigned At = P.Offset, End = At + P.Width; At != End;
       At += Out.back().Width)
    Out.push_back({stepFor(Of, P.Node, At / 64), At % 64,
                   uint16_t(std::min(64 - At % 64, End - At))});
}

unsigned Sampling::stepFor(Side Of, NodeId Id, unsigned Word) {
  Node N = flow(Of).terms()[Id];
  // Both programs mean the same by such a node.
  bool IsShared = N.Kind <= Op::Symbol;
  std::tuple Key(IsShared ? 2 + unsigned(N.Kind) : unsigned(Of),
                 IsShared ? N.Payload : Id, Word);
  if (auto It = Index.find(Key); It != Index.end())
    return It->second;
  Computed New{N};
  if (N.Kind == Op::Constant)
    Constants.push_back(New.Result = N.Payload);
  if (is_contained(From.Unfolded, std::pair(Of, Id)))
    for (unsigned I : seq<unsigned>(N.NumArgs)) {
      SmallVector<Piece, 4> Inputs;
      flow(Of).resolveArg(Id, I, Inputs);
      New.Args.emplace_back();
      for (Piece Input : Inputs)
        translate(Of, Input, New.Args.back());
      HasFlags |= N.Kind >= Op::AddFlags;
    }
  Steps.push_back(std::move(New));
  return Index[Key] = Steps.size() - 1;
}

uint64_t Sampling::valueOf(ArrayRef<Piece> Pieces) const {
  uint64_t Bits = 0;
  for (unsigned At = 0; Piece P : Pieces) {
    Bits |=
        (Steps[P.Node].Result >> P.Offset & maskTrailingOnes<uint64_t>(P.Width))
        << At;
    At += P.Width;
  }
  return Bits;
}

uint64_t Sampling::rareNumber(std::minstd_rand &Random, uint64_t Last) const {
  uint64_t Near[] = {Constants[Random() % Constants.size()],
                     -Constants[Random() % Constants.size()], Last, -Last,
                     uint64_t(1) << ((8 << Random() % 4) - 1)};
  return Near[Random() % std::size(Near)] +
         (Random() % 2 ? 0 : Random() % 3 - 1);
}

bool Sampling::agrees() {
  std::minstd_rand Random;
  uint64_t Last = 0;
  for (unsigned Round : seq(HasFlags ? RoundsWithFlags : PlainRounds)) {
    for (Computed &S : Steps)
      if (!S.Args.empty()) {
        SmallVector<uint64_t, 4> Args;
        for (ArrayRef<Piece> Arg : S.Args)
          Args.push_back(valueOf(Arg));
        unsigned Width = 0;
        for (Piece P : S.Args.front())
          Width += P.Width;
        S.Result = evaluate(S.Does, Args, Width);
      } else if (S.Does.Kind != Op::Constant && S.Does.Kind != Op::Zero) {
        Last = S.Result = Round >= PlainRounds / 2 && Random() % 4
                              ? rareNumber(Random, Last)
                              : Random() ^ uint64_t(Random()) << 20 ^
                                    uint64_t(Random()) << 40;
      }
    if (valueOf(Roots[BeforeSide]) != valueOf(Roots[AfterSide]))
      return false;
  }
  return true;
}

bool agreesOnNumbers(const Rules &Logic, const Derivation &From, Relation R) {
  return Sampling(Logic, From, R).agrees();
}

} // namespace regproof::prover
