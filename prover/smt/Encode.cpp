#include "prover/smt/Encode.h"

using namespace llvm;

namespace regproof::prover {

static Term encodeFlags(Solver &S, const Node &N, Term A, Term B) {
  unsigned Width = S.width(A);
  bool Subtracts = N.Kind == Op::SubFlags;
  Term Result = S.binary(Subtracts ? Solver::Sub : Solver::Add, A, B);
  auto Sign = [&](Term T) { return S.extract(T, Width - 1, 1); };

  std::array<Term, NumFlags> Flags;
  Flags[Negative] = Sign(Result);
  Flags[ZeroFlag] = S.binary(Solver::Equal, Result, S.number(0, Width));
  Flags[Carry] = Subtracts ? S.binary(Solver::Below, A, B)
                           : S.binary(Solver::Below, Result, A);
  if (Subtracts && !N.Payload)
    Flags[Carry] = S.invert(Flags[Carry]);
  Term SignsDiffer = S.binary(Solver::Xor, Sign(A), Sign(B));
  Flags[Overflow] =
      S.binary(Solver::And, Subtracts ? SignsDiffer : S.invert(SignsDiffer),
               S.binary(Solver::Xor, Sign(A), Sign(Result)));
  Flags[Parity] = S.number(1, 1);
  for (unsigned Bit : seq(8U))
    Flags[Parity] =
        S.binary(Solver::Xor, Flags[Parity], S.extract(Result, Bit, 1));
  return S.concat(ArrayRef(Flags).take_front(N.Width));
}

/// Looks the flags up in \p Table, asking only for those that matter.
static Term encodeHolds(Solver &S, uint64_t Table, Term Flags, unsigned Count) {
  if (!Count)
    return S.number(Table & 1, 1);
  unsigned Half = 1U << --Count;
  Term IfClear = encodeHolds(S, Table, Flags, Count);
  Term IfSet = encodeHolds(S, Table >> Half, Flags, Count);
  return IfClear == IfSet
             ? IfSet
             : S.select(S.extract(Flags, Count, 1), IfSet, IfClear);
}

Term encodeExact(Solver &S, const Node &N, ArrayRef<Term> Args) {
  auto Fold = [&](Solver::Binary Kind) {
    auto Operand = [&](Term A) {
      return Kind == Solver::Add || Kind == Solver::Sub ? S.shiftAsProduct(A)
                                                        : A;
    };
    Term Result = Operand(Args.front());
    for (Term Next : Args.drop_front())
      Result = S.binary(Kind, Result, Operand(Next));
    return Result;
  };
  switch (N.Kind) {
  case Op::Add:
    return Fold(Solver::Add);
  case Op::Sub:
    return Fold(Solver::Sub);
  case Op::Mul:
    return Fold(Solver::Mul);
  case Op::And:
    return Fold(Solver::And);
  case Op::Or:
    return Fold(Solver::Or);
  case Op::Xor:
    return Fold(Solver::Xor);
  case Op::SignExtend:
    return S.signExtend(Args[0], N.Width);
  case Op::AddFlags:
  case Op::SubFlags:
    return encodeFlags(S, N, Args[0], Args[1]);
  case Op::Holds:
    return encodeHolds(S, N.Payload, Args[0], S.width(Args[0]));
  case Op::Select:
    return S.select(Args[0], Args[1], Args[2]);
  default:
    report_fatal_error("only exact operations have an encoding");
  }
}

Term encodeWords(Solver &S, Piece P, unsigned WordWidth,
                 function_ref<Term(unsigned)> Word) {
  SmallVector<Term, 4> Parts;
  for (unsigned At = P.Offset, End = At + P.Width; At != End;) {
    unsigned From = At % WordWidth;
    unsigned Width = std::min(WordWidth - From, End - At);
    Parts.push_back(S.extract(Word(At / WordWidth), From, Width));
    At += Width;
  }
  return S.concat(Parts);
}

} // namespace regproof::prover
