#include "prover/search/Samples.h"
#include "llvm/Support/SaveAndRestore.h"
#include <numeric>

using namespace llvm;

namespace regproof::prover {

/// Keeps a long chain of terms from overflowing the stack.
constexpr unsigned MaxDepth = 300;

static uint64_t flagsOf(const Node &N, uint64_t A, uint64_t B, unsigned Width) {
  bool Subtracts = N.Kind == Op::SubFlags;
  uint64_t Result =
      (Subtracts ? A - B : A + B) & maskTrailingOnes<uint64_t>(Width);
  auto Sign = [&](uint64_t Bits) { return bool(Bits >> (Width - 1) & 1); };
  bool Carries = Subtracts ? (A < B) == bool(N.Payload) : Result < A;
  bool Overflows = Sign(A ^ B) == Subtracts && Sign(A ^ Result);
  return Sign(Result) << Negative | !Result << ZeroFlag | Carries << Carry |
         Overflows << Overflow | !(popcount(uint8_t(Result)) % 2) << Parity;
}

static uint64_t evaluateWide(const Node &N, ArrayRef<uint64_t> Args,
                             unsigned ArgWidth) {
  auto Fold = [&](auto By) {
    return std::accumulate(Args.begin() + 1, Args.end(), Args.front(), By);
  };
  switch (N.Kind) {
  case Op::Add:
    return Fold(std::plus());
  case Op::Sub:
    return Fold(std::minus());
  case Op::Mul:
    return Fold(std::multiplies());
  case Op::And:
    return Fold(std::bit_and());
  case Op::Or:
    return Fold(std::bit_or());
  case Op::Xor:
    return Fold(std::bit_xor());
  case Op::SignExtend:
    return SignExtend64(Args[0], ArgWidth);
  case Op::AddFlags:
  case Op::SubFlags:
    return flagsOf(N, Args[0], Args[1], ArgWidth);
  case Op::Holds:
    return N.Payload >> Args[0];
  case Op::Select:
    return Args[0] ? Args[1] : Args[2];
  default:
    llvm_unreachable("only exact operations have a value");
  }
}

uint64_t evaluate(const Node &N, ArrayRef<uint64_t> Args, unsigned ArgWidth) {
  return evaluateWide(N, Args, ArgWidth) & maskTrailingOnes<uint64_t>(N.Width);
}

/// Unlike hash_combine, it is the same in every process.
static uint64_t mix(uint64_t A, uint64_t B) {
  uint64_t Bits = (A + 0x9e37'79b9'7f4a'7c15) * 0xd6e8'feb8'6659'fd93 ^ B;
  Bits = (Bits ^ Bits >> 31) * 0xd6e8'feb8'6659'fd93;
  return Bits ^ Bits >> 29;
}

uint64_t SampleValues::of(Piece P) {
  if (Code.terms().isConstant(P))
    return Code.terms().bitsOf(P);
  unsigned Shift = P.Offset % 64;
  uint64_t Bits = word(P.Node, P.Offset / 64) >> Shift;
  if (Shift + P.Width > 64)
    Bits |= word(P.Node, P.Offset / 64 + 1) << (64 - Shift);
  return Bits & maskTrailingOnes<uint64_t>(P.Width);
}

uint64_t SampleValues::of(ArrayRef<Piece> Pieces) {
  uint64_t Bits = 0;
  for (unsigned At = 0; Piece P : Pieces) {
    Bits |= of(P) << At;
    At += P.Width;
  }
  return Bits;
}

uint64_t SampleValues::ofArgument(NodeId Id, unsigned Index) {
  Value Arg = Code.terms().arg(Id, Index);
  SmallVector<Piece, 4> Pieces;
  Code.resolve(Arg, std::min<unsigned>(Arg.Width, 64), Pieces);
  return of(Pieces);
}

uint64_t SampleValues::word(NodeId Id, unsigned Index) {
  if (auto It = Known.find({Id, Index}); It != Known.end())
    return It->second;
  SaveAndRestore Deeper(Depth, Depth + 1);
  uint64_t Bits = Depth > MaxDepth ? mix(Code.terms()[Id].Payload, Index)
                                   : compute(Id, Index);
  return Known[{Id, Index}] = Bits;
}

uint64_t SampleValues::compute(NodeId Id, unsigned Index) {
  Node N = Code.terms()[Id];
  SmallVector<Piece, 4> Pieces;
  Piece Own{Id, 64 * Index, uint16_t(std::min<int>(N.Width - 64 * Index, 64))};
  if (N.Kind == Op::Undefined)
    return 0;
  if (N.Kind == Op::Freeze) {
    Code.resolveFrozen(Own, Pieces);
    return of(Pieces);
  }
  if (N.Kind == Op::Phi) {
    // No cycle leads through the first edge. The noise keeps a counter from 0.
    ArrayRef Preds = Code.program().Segments[N.Segment].Preds;
    SegmentId First = *std::ranges::min_element(Preds, {}, [&](SegmentId Pred) {
      return std::pair(Code.dominators().dominates(N.Segment, Pred), Pred);
    });
    Code.resolveEdge(Own, First, N.Segment, Pieces);
    return of(Pieces) ^ mix(N.Segment, Index);
  }

  SmallVector<uint64_t, 4> Args;
  for (unsigned I : seq<unsigned>(N.Does > Effect::Volatile ? 0 : N.NumArgs))
    Args.push_back(ofArgument(Id, I));
  if (isExact(N.Kind))
    return evaluate(N, Args, Code.terms().arg(Id, 0).Width);
  uint64_t Bits = mix(mix(uint64_t(N.Kind), N.Payload), Index);
  // Stores may have been merged or moved, but not these.
  if (N.Does >= Effect::Volatile)
    for (const Event &E :
         Code.program().events(N.Segment).take_front(N.Clock).take_back(64))
      Bits += Code.terms()[E.Id].Does == N.Does ? mix(N.Segment, 0) : 0;
  for (auto [I, Arg] : enumerate(Args))
    Bits += mix(std::min<unsigned>(I, N.swapped(I)), Arg);
  return mix(Bits, N.Does >= Effect::Volatile ? N.Segment : 0);
}

} // namespace regproof::prover
