#include "prover/refute/Hinge.h"

using namespace llvm;

namespace regproof::prover {

namespace {
/// An input of an instruction, on both sides.
struct InputPair {
  Value Wanted, Given;
  Culprit Reader;
};
} // namespace

static APInt unlikeBits(const Graph &G, Value Wanted, Value Given) {
  APInt Bits = APInt::getZero(Wanted.Width);
  if (Wanted.Width == Given.Width)
    forEachAligned(G.pieces(Wanted), G.pieces(Given),
                   [&](Piece B, Piece A, unsigned At) {
                     if (B != A)
                       Bits.setBits(At, At + B.Width);
                     return true;
                   });
  return Bits;
}

/// Leaves out those that exact operations make equal, as `x & 31` does.
static APInt differingBits(Trace &T, Solver &Z3, InputPair In) {
  const Graph &G = T.terms();
  APInt Unlike = unlikeBits(G, In.Wanted, In.Given);
  auto IsExact = [&](Piece P) { return isExact(G[P.Node].Kind); };
  if (none_of(G.pieces(In.Wanted), IsExact) &&
      none_of(G.pieces(In.Given), IsExact))
    return Unlike;
  Term Difference =
      Z3.binary(Solver::Xor, T.encode(In.Wanted), T.encode(In.Given));
  APInt Found = APInt::getZero(In.Wanted.Width);
  for (Answer Last = Answer::Sat; Last != Answer::Unsat && Found != Unlike;) {
    Last = Z3.check("hinge", Z3.differ(Z3.binary(Solver::And, Difference,
                                                 Z3.number(~Found)),
                                       Z3.number(0, In.Wanted.Width)));
    if (Last != Answer::Unsat)
      Found |= Last == Answer::Sat ? Z3.valueOf(Difference) : Unlike;
  }
  return Found;
}

/// Where After's instruction behind \p N reads argument \p Arg.
static Culprit readerOf(const Rules &Logic, const Node &N, unsigned Arg) {
  const Graph &Code = Logic.After.terms();
  for (NodeId Id : seq(Code.size()))
    if (Code[Id].Kind == Op::Apply && Code[Id].Origin == N.Origin &&
        Code[Id].Payload == N.Payload && Code[Id].NumArgs == N.NumArgs)
      return {N.Origin, Code.arg(Id, Arg).Source};
  return {};
}

/// The input through which one operation passes the difference on to \p In.
static std::optional<InputPair> causeOf(const Graph &G, const Rules &Logic,
                                        InputPair In) {
  std::optional<InputPair> Cause;
  forEachAligned(G.pieces(In.Wanted), G.pieces(In.Given),
                 [&](Piece X, Piece Y, unsigned) {
                   const Node &B = G[X.Node], &A = G[Y.Node];
                   if (X.Node == Y.Node || B.Kind != A.Kind ||
                       B.Payload != A.Payload || B.NumArgs != A.NumArgs)
                     return true;
                   unsigned Most = 0;
                   for (unsigned Arg : seq<unsigned>(B.NumArgs)) {
                     InputPair Next{G.arg(X.Node, Arg), G.arg(Y.Node, Arg)};
                     if (unsigned Count =
                             unlikeBits(G, Next.Wanted, Next.Given).popcount();
                         Count > Most) {
                       Most = Count;
                       if (A.Kind == Op::Apply)
                         Next.Reader = readerOf(Logic, A, Arg);
                       Cause = Next;
                     }
                   }
                   return !Cause;
                 });
  return Cause;
}

std::optional<Hinge> findHinge(Trace &T, const Rules &Logic, Solver &Z3,
                               Value Wanted, Value Given, Culprit Reader) {
  // The first on the difference's way, since only there are its bits known.
  std::optional<InputPair> First;
  for (std::optional In = InputPair{Wanted, Given, Reader}; In;
       In = causeOf(T.terms(), Logic, *In))
    if (In->Reader.Reads)
      First = In;
  if (!First)
    return std::nullopt;
  return Hinge{First->Reader, differingBits(T, Z3, *First)};
}

} // namespace regproof::prover
