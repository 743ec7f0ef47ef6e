#include "prover/search/Audit.h"
#include "prover/smt/Encode.h"

using namespace llvm;

namespace regproof::prover {

namespace {
/// The obligation of one goal, over variables of its own.
class Obligation {
public:
  Obligation(const Rules &Logic, const Simulation &Proof, Solver &Z3,
             unsigned Number)
      : Logic(Logic), Proof(Proof), Z3(Z3), Prefix("g" + utostr(Number)),
        Assumed(Z3.number(1, 1)) {}

  /// Holds if \p G does not follow from what it leant on.
  Term violation(const Goal &G);

private:
  Term bits(bool IsAfter, Piece P);
  Term given(Piece A);
  Term wanted(Piece B, Term Given);
  void assume(Relation R);

  const Rules &Logic;
  const Simulation &Proof;
  Solver &Z3;
  std::string Prefix;
  Term Assumed;
};
} // namespace

Term Obligation::bits(bool IsAfter, Piece P) {
  const Graph &G = (IsAfter ? Logic.After : Logic.Before).terms();
  if (G.isConstant(P))
    return Z3.number(G.bitsOf(P), P.Width);
  const Node &N = G[P.Node];
  if (IsAfter && isEvent(N.Does))
    return bits(false, {Logic.Pairs.partner(P.Node)->Id, P.Offset, P.Width});
  std::string Name = N.Kind == Op::Entry || N.Kind == Op::Symbol
                         ? "shared" + utostr(N.Payload)
                         : (IsAfter ? "a" : "b") + utostr(P.Node);
  return encodeWords(Z3, P, 64, [&](unsigned Word) {
    return Z3.apply(Prefix + Name + "." + Twine(Word), 64);
  });
}

Term Obligation::given(Piece A) {
  if (!A.Faded)
    return bits(true, A);
  return Z3.binary(
      Solver::And, bits(true, A), encodeWords(Z3, A, 64, [&](unsigned Word) {
        return Z3.apply(Prefix + "fade" + Twine(A.Node) + "." + Twine(Word),
                        64);
      }));
}

/// The bits of \p B, the undefined ones taken from \p Given.
Term Obligation::wanted(Piece B, Term Given) {
  if (Logic.Before.terms()[B.Node].Kind == Op::Undefined)
    return Given;
  return B.Faded ? Z3.binary(Solver::And, bits(false, B), Given)
                 : bits(false, B);
}

void Obligation::assume(Relation R) {
  GoalId G = Logic.decide(R) == Rules::Open ? Proof.goalFor(R) : NoId;
  if (G == NoId || Proof[G].Failed)
    return;
  Relation Known = Proof[G].Claim;
  if (!Known.Before.Width) {
    Known.Before.Offset = Known.After.Offset = R.Before.Offset;
    Known.Before.Width = Known.After.Width = R.Before.Width;
  }
  Term Given = given(Known.After);
  Assumed =
      Z3.binary(Solver::And, Assumed,
                Z3.binary(Solver::Equal, wanted(Known.Before, Given), Given));
}

Term Obligation::violation(const Goal &G) {
  SmallVector<Term> Old, New;
  Logic.forEachPremise(G.Claim, G.Way, [&](const Premise &P) {
    SmallVector<Term> Wanted, Given;
    forEachAligned(P.Before, P.After, [&](Piece B, Piece A, unsigned) {
      assume({B, A});
      Given.push_back(given(A));
      Wanted.push_back(wanted(B, Given.back()));
      return true;
    });
    Old.push_back(Z3.concat(Wanted));
    New.push_back(Z3.concat(Given));
    return true;
  });

  Node B = Logic.Before.terms()[G.Claim.Before.Node];
  Node A = Logic.After.terms()[G.Claim.After.Node];
  Term Differs = Z3.number(0, 1);
  if (Logic.hasPhi(G.Claim) || !isExact(B.Kind) || B.IsDisjoint) {
    for (auto [Wanted, Given] : zip(Old, New))
      Differs = Z3.binary(Solver::Or, Differs, Z3.differ(Wanted, Given));
    return Z3.binary(Solver::And, Assumed, Differs);
  }

  if (G.Way)
    std::swap(New[B.SwapA], New[B.SwapB]);
  auto Result = [&](Flow &F, NodeId Id, MutableArrayRef<Term> Args, char Side) {
    // The premises say nothing of the bits above those that were asked for.
    for (auto [I, Arg] : enumerate(Args))
      if (unsigned Rest = F.terms().arg(Id, I).Width - Z3.width(Arg))
        Arg =
            Z3.concat({Arg, Z3.apply(Prefix + "high" + Side + Twine(I), Rest)});
    Piece Asked = G.Claim.Before;
    return Z3.extract(encodeExact(Z3, F.terms()[Id], Args), Asked.Offset,
                      Asked.Width ? Asked.Width : std::min(B.Width, A.Width));
  };
  Differs = Z3.differ(Result(Logic.Before, G.Claim.Before.Node, Old, 'b'),
                      Result(Logic.After, G.Claim.After.Node, New, 'a'));
  return Z3.binary(Solver::And, Assumed, Differs);
}

Answer audit(const Rules &Logic, const Simulation &Proof, Solver &Z3) {
  // Starting a query costs more than deciding one of these.
  constexpr unsigned BatchSize = 16;
  std::vector<GoalId> Goals = Proof.proof();
  // Z3 found the other ways in the first place.
  erase_if(Goals, [&](GoalId G) { return Proof[G].Way >= Rules::NumWays; });
  for (ArrayRef Rest = Goals; !Rest.empty();) {
    ArrayRef Batch = Rest.take_front(BatchSize);
    Rest = Rest.drop_front(Batch.size());
    Term Any = Z3.number(0, 1);
    for (auto [Number, G] : enumerate(Batch))
      Any = Z3.binary(Solver::Or, Any,
                      Obligation(Logic, Proof, Z3, Number).violation(Proof[G]));
    if (Answer Result = Z3.check("step", Any); Result != Answer::Unsat)
      return Result;
  }
  return Answer::Unsat;
}

} // namespace regproof::prover
