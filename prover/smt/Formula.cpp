#include "prover/smt/Formula.h"
#include "prover/smt/Encode.h"

using namespace llvm;

namespace regproof::prover {

/// Variables are numbered as they are met, so that statements of one shape are
/// one term, and are decided once.
std::string Formula::name(StringRef Stem, uint64_t Key) {
  return (Stem +
          Twine(Names.try_emplace({Stem, Key}, Names.size()).first->second))
      .str();
}

/// Both sides have one variable for what they share.
Term Formula::word(Side Of, NodeId Id, unsigned Index) {
  Node N = Programs[Of].terms()[Id];
  auto Named = [&](StringRef Stem, uint64_t Key) {
    return Z3.apply(name(Stem, Key) + "." + Twine(Index), 64);
  };
  if (N.Kind == Op::Entry || N.Kind == Op::Symbol)
    return Named(N.Kind == Op::Entry ? "entry" : "symbol", N.Payload);
  if (N.Kind == Op::Local)
    return Named("local", N.Payload);
  if (!isEvent(N.Does))
    return Named(Of == BeforeSide ? "before" : "after", Id);
  unsigned First = Programs.After.program().Segments[N.Segment].FirstEvent;
  unsigned Position =
      Of == BeforeSide ? N.Clock : Proof.Partners[First + N.Clock].Position;
  return Named("event", Make_64(N.Segment, Position));
}

/// Ignores OnlyZeros.
Formula::Masked Formula::leaf(Side Of, Piece P) {
  Flow &F = Programs[Of];
  Op Kind = F.terms()[P.Node].Kind;
  APInt Defined = APInt::getAllOnes(P.Width);
  if (F.terms().isConstant(P))
    return {Z3.number(F.terms().bitsOf(P), P.Width), Z3.number(Defined)};
  if (Kind == Op::Undefined)
    return {Z3.number(0, P.Width), Z3.number(0, P.Width)};

  Term Bits =
      encodeWords(Z3, P, 64, [&](unsigned I) { return word(Of, P.Node, I); });
  P.OnlyZeros = false;
  if (F.isDefined(P))
    return {Bits, Z3.number(Defined)};
  auto [Begin, End] = F.undefinedBits(P.Node);
  for (unsigned At :
       seq(std::max(Begin, P.Offset), std::min(End, P.Offset + P.Width)))
    Defined.clearBit(At - P.Offset);
  Term Perhaps = encodeWords(Z3, P, 64, [&](unsigned I) {
    return Z3.apply(name("defined", Make_64(Of, P.Node)) + "." + Twine(I), 64);
  });
  return {Bits, Z3.binary(Solver::Or, Perhaps, Z3.number(Defined))};
}

static Formula::Masked keepZerosIf(Solver &Z3, bool OnlyZeros,
                                   Formula::Masked M) {
  if (OnlyZeros)
    M.Defined = Z3.binary(Solver::And, M.Defined, Z3.invert(M.Bits));
  return M;
}

SmallVector<Term> Formula::arguments(Side Of, NodeId Id) {
  SmallVector<Term> Args;
  for (unsigned I : seq<unsigned>(Programs[Of].terms()[Id].NumArgs)) {
    SmallVector<Piece> Pieces;
    Programs[Of].resolveArg(Id, I, Pieces);
    Args.push_back(encode(Of, Pieces).Bits);
  }
  return Args;
}

/// Whether node \p Id promises only not to wrap, and points into a local
/// object.
static bool staysInObject(Flow &Code, NodeId Id) {
  Node N = Code.terms()[Id];
  CellId Pointer = Code.program().Stack->StackPointer;
  if (N.Kind != Op::Add || N.NumArgs != 2 ||
      N.Promises != (NoUnsignedWrap | OfSum) || Pointer == NoId)
    return false;
  auto [Base, Offset] = Code.displaced(Code.terms().value({Id, 0, N.Width}));
  const Node &Object = Code.terms()[Base.front().Node];
  std::optional<int64_t> Step = Code.terms().asNumber(Code.terms().arg(Id, 1));
  return Object.Kind == Op::Local && Base.size() == 1 && !Base.front().Offset &&
         N.Width == Code.program().Cells[Pointer].Width && Step &&
         uint64_t(*Step) <= Offset &&
         Offset <= Code.program().Frame[Object.Payload].Size;
}

Term Formula::compute(Side Of, NodeId Id) {
  Node N = Programs[Of].terms()[Id];
  SmallVector<Term> Args = arguments(Of, Id);
  if (N.ownPromises() && !(Of == AfterSide && staysInObject(Programs[Of], Id)))
    Promisers[Of].push_back({Id, N, Args});
  Term Result = encodeExact(Z3, N, Args);
  if (!N.IsDisjoint)
    return Result;
  // Before may be believed, where it runs. After may yet become an OR.
  Term Union = Z3.binary(Solver::Or, Args[0], Args[1]);
  if (Of == AfterSide)
    return Z3.select(Z3.apply(name("becomes-or", Id), 1), Union, Result);
  if (!N.IsConditional)
    Premises.push_back(Z3.binary(Solver::Equal, Union, Result));
  return Result;
}

bool Formula::mayAssume(Piece B, Piece A) const {
  return !Unproved || B.Node != Unproved->Before.Node ||
         A.Node != Unproved->After.Node;
}

/// The bits of one of Before's leaves that leaf \p A is claimed to equal. Z3
/// does far better with one variable than with two and an equation.
std::optional<Formula::Masked> Formula::counterpart(Piece A) {
  Piece Equal;
  for (Piece B : Leaves[BeforeSide])
    if (mayAssume(B, A) && Claims.any(B.Node, A.Node, [&](const Claim &C) {
          auto [From, To] = C.Holds;
          Equal = {B.Node, A.Offset - To.Offset + From.Offset, A.Width};
          return !From.OnlyZeros && !To.OnlyZeros &&
                 (!To.Width || (To.Offset <= A.Offset &&
                                A.Offset + A.Width <= To.Offset + To.Width)) &&
                 Programs.Before.isDefined(Equal);
        }))
      return leaf(BeforeSide, Equal);
  return std::nullopt;
}

Formula::Masked Formula::encode(Side Of, ArrayRef<Piece> Pieces) {
  SmallVector<Term> Bits, Defined;
  for (Piece P : Pieces) {
    Masked Part;
    if (auto Known = Unfolded.find({Of, P.Node});
        Known != Unfolded.end() && isExact(Programs[Of].terms()[P.Node].Kind)) {
      if (!Known->second)
        Known->second = compute(Of, P.Node);
      Part = {Z3.extract(Known->second, P.Offset, P.Width),
              Z3.number(APInt::getAllOnes(P.Width))};
    } else {
      std::optional<Masked> Same =
          Of == AfterSide ? counterpart(P) : std::nullopt;
      Part = Same ? *Same : leaf(Of, P);
      if (!is_contained(Leaves[Of], P))
        Leaves[Of].push_back(P);
    }
    Part = keepZerosIf(Z3, P.OnlyZeros, Part);
    Bits.push_back(Part.Bits);
    Defined.push_back(Part.Defined);
  }
  return {Z3.concat(Bits), Z3.concat(Defined)};
}

Term Formula::result(Side Of, NodeId Id, unsigned Width) {
  Node N = Programs[Of].terms()[Id];
  if (isExact(N.Kind))
    return Z3.extract(compute(Of, Id), 0, Width);
  SmallVector<Term> Args = arguments(Of, Id);
  auto Apply = [&] {
    std::string Name =
        formatv("{0}.{1}.{2}", name("op", N.Payload), unsigned(N.Kind),
                isEvent(N.Does) ? unsigned(N.Does) : 0);
    for (Term Arg : Args)
      Name += "_" + utostr(Z3.width(Arg));
    return Z3.apply(Name, 64, Args);
  };
  Term Result = Apply();
  if (Of == BeforeSide && N.commutes()) {
    std::swap(Args[N.SwapA], Args[N.SwapB]);
    Premises.push_back(Z3.binary(Solver::Equal, Result, Apply()));
  }
  return Z3.extract(Result, 0, Width);
}

static bool isDefined(Solver &Z3, Formula::Masked M) {
  std::optional<APInt> Mask = Z3.asNumber(M.Defined);
  return Mask && Mask->isAllOnes();
}

Term Formula::refines(Masked B, Masked A) {
  // Z3 does best with a plain equation.
  if (isDefined(Z3, B) && isDefined(Z3, A))
    return Z3.binary(Solver::Equal, B.Bits, A.Bits);
  Term Wrong = Z3.binary(Solver::Or, Z3.invert(A.Defined),
                         Z3.binary(Solver::Xor, B.Bits, A.Bits));
  return Z3.binary(Solver::Equal, Z3.binary(Solver::And, B.Defined, Wrong),
                   Z3.number(0, Z3.width(Wrong)));
}

/// Assumes as much of each claim as lies within both leaves.
void Formula::assumeClaims(Piece B, Piece A) {
  Claims.any(B.Node, A.Node, [&](const Claim &C) {
    auto [From, To] = C.Holds;
    int64_t Shift = int64_t(To.Offset) - From.Offset;
    int64_t Begin =
        std::max<int64_t>({B.Offset, A.Offset - Shift, From.Offset});
    int64_t End =
        std::min<int64_t>(B.Offset + B.Width, A.Offset + A.Width - Shift);
    if (From.Width)
      End = std::min<int64_t>(End, From.Offset + From.Width);
    auto Part = [&](Side Of, Piece P, int64_t Offset) {
      return keepZerosIf(
          Z3, P.OnlyZeros,
          leaf(Of, {P.Node, uint32_t(Offset), uint16_t(End - Begin)}));
    };
    if (Begin >= End)
      return false;
    Premises.push_back(refines(Part(BeforeSide, From, Begin),
                               Part(AfterSide, To, Begin + Shift)));
    return false;
  });
}

Term Formula::violates(Term Goal) {
  for (Piece B : Leaves[BeforeSide])
    for (Piece A : Leaves[AfterSide])
      if (mayAssume(B, A))
        assumeClaims(B, A);
  Term Violation = Z3.invert(Goal);
  for (Term Premise : Premises)
    Violation = Z3.binary(Solver::And, Violation, Premise);
  return Violation;
}

/// Whether \p Pieces are poison if \p Source is. A select passes on only that
/// of the input that it takes.
Term Formula::dependsOn(Side Of, ArrayRef<Piece> Pieces, NodeId Source,
                        DenseMap<NodeId, Term> &Known) {
  Term Any = Z3.number(0, 1);
  for (Piece P : Pieces) {
    Node N = Programs[Of].terms()[P.Node];
    if (P.Node == Source)
      return Z3.number(1, 1);
    if (!isExact(N.Kind) || !Unfolded.contains({Of, P.Node}))
      continue;
    if (!Known.contains(P.Node)) {
      SmallVector<Term> ByArg;
      for (unsigned I : seq<unsigned>(N.NumArgs)) {
        SmallVector<Piece> Arg;
        Programs[Of].resolveArg(P.Node, I, Arg);
        ByArg.push_back(dependsOn(Of, Arg, Source, Known));
      }
      if (N.Kind == Op::Select)
        ByArg = {ByArg[0],
                 Z3.select(arguments(Of, P.Node)[0], ByArg[1], ByArg[2])};
      Term Own = Z3.number(0, 1);
      for (Term Each : ByArg)
        Own = Z3.binary(Solver::Or, Own, Each);
      Known[P.Node] = Own;
    }
    Any = Z3.binary(Solver::Or, Any, Known[P.Node]);
  }
  return Any;
}

/// Whether Before makes each promise of After's, of the same numbers, and its
/// bits in \p R hang on that whenever After's do. A sum may also be `nuw` if
/// it wraps only where they are poison.
Term Formula::keepsPromises(Relation R) {
  auto Matters = [&](Side Of, const Promiser &P) {
    DenseMap<NodeId, Term> Known;
    return dependsOn(Of, Of == BeforeSide ? R.Before : R.After, P.Id, Known);
  };
  constexpr uint32_t PlainSum = NoUnsignedWrap | OfSum;
  auto IsSum = [](const Promiser &P) {
    return P.Is.Kind == Op::Add && P.Args.size() == 2 &&
           (P.Is.Promises & PlainSum) == PlainSum;
  };
  auto Wraps = [&](const Promiser &P) {
    return Z3.binary(Solver::Below,
                     Z3.binary(Solver::Add, P.Args[0], P.Args[1]), P.Args[0]);
  };
  Term IsPoison = Z3.number(0, 1);
  for (const Promiser &B : make_filter_range(Promisers[BeforeSide], IsSum))
    IsPoison =
        Z3.binary(Solver::Or, IsPoison,
                  Z3.binary(Solver::And, Matters(BeforeSide, B), Wraps(B)));

  Term All = Z3.number(1, 1);
  for (const Promiser &A : Promisers[AfterSide]) {
    Term IsIdle = Z3.invert(Matters(AfterSide, A));
    Term Any = IsSum(A) && A.Is.Promises == PlainSum
                   ? Z3.binary(Solver::Or, IsPoison, Z3.invert(Wraps(A)))
                   : Z3.number(0, 1);
    for (const Promiser &B : Promisers[BeforeSide]) {
      if (A.Is.Kind != B.Is.Kind || A.Is.Width != B.Is.Width ||
          A.Args.size() != B.Args.size() || A.Is.Promises & ~B.Is.Promises)
        continue;
      Term Covers = Z3.binary(Solver::Or, IsIdle, Matters(BeforeSide, B));
      for (bool Swaps : {false, B.Is.commutes()}) {
        Term Same = Covers;
        for (auto [Index, Arg] : enumerate(A.Args)) {
          Term Other = B.Args[Swaps ? B.Is.swapped(Index) : Index];
          Same = Z3.binary(Solver::And, Same,
                           Z3.width(Arg) == Z3.width(Other)
                               ? Z3.binary(Solver::Equal, Arg, Other)
                               : Z3.number(0, 1));
        }
        Any = Z3.binary(Solver::Or, Any, Same);
      }
    }
    All = Z3.binary(Solver::And, All, Any);
  }
  return All;
}

Term Formula::violatesIdentity(const Claim &C) {
  Unproved = C.Holds;
  for (auto [Of, Id] : Proof.unfolded(C))
    unfold(Of, Id);
  Masked B = encode(BeforeSide, C.Holds.Before);
  Masked A = encode(AfterSide, C.Holds.After);
  Term Goal = refines(B, A);
  return violates(Promisers[AfterSide].empty()
                      ? Goal
                      : Z3.binary(Solver::And, Goal, keepsPromises(C.Holds)));
}

} // namespace regproof::prover
