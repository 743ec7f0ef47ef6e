#include "prover/Decide.h"
#include "prover/model/Print.h"
#include "prover/refute/Diagnose.h"
#include "prover/refute/Refuter.h"
#include "prover/refute/Volatiles.h"
#include "prover/search/Recastings.h"
#include "prover/smt/Conditions.h"
#include <set>

using namespace llvm;

namespace regproof::prover {

/// How often the search starts again without an identity that Z3 has rejected.
constexpr unsigned MaxRounds = 4;
/// Of Z3's, for all that it is asked about one counterexample. It takes about
/// three million a second.
constexpr unsigned ThoroughSteps = 12'000'000, QuickSteps = 150'000,
                   HintSteps = 60'000;

/// The events that do not pair, and the chain of causes of the first that
/// fails.
static void logFailure(const Search &Failed, raw_ostream &OS) {
  const Rules &Logic = Failed.rules();
  auto Show = [&](Flow &Code, Piece Bits) {
    if (Bits.Node != NoId)
      print(Code, Bits, /*Depth=*/2,
            OS << (&Code == &Logic.Before ? "  - " : "  + "));
    OS << '\n';
  };
  for (const EventMismatch &M : Logic.Pairs.mismatches()) {
    OS << "unpaired in segment " << M.Segment << ":\n";
    Show(Logic.Before, {M.Before});
    Show(Logic.After, {M.After});
  }
  SmallVector<GoalId> Failures = Failed.goals().failures();
  for (GoalId G = Failures.empty() ? NoId : Failures.front(); G != NoId;
       G = Failed.goals()[G].Cause) {
    OS << "fails at premise " << int(Failed.goals()[G].FailedAt) << ":\n";
    Show(Logic.Before, Failed.goals()[G].Wanted.Before);
    Show(Logic.After, Failed.goals()[G].Wanted.After);
  }
}

static void log(const Recasting &How, const Search &Finder,
                const std::optional<Certificate> &Proof, raw_ostream &OS) {
  print(How, OS << "recasting:\n");
  print(Finder.rules().Before.program(), OS << "before:\n");
  print(Finder.rules().After.program(), OS << "after:\n");
  if (Proof)
    print(*Proof, OS << "certificate:\n");
  else
    logFailure(Finder, OS << "no certificate:\n");
}

/// Starting Z3 costs more than most proofs, and identities recur.
static Solver &sharedSolver() {
  constexpr unsigned MaxQueries = 5000;
  static thread_local std::unique_ptr<Solver> Z3;
  // It keeps every term that it has made.
  if (!Z3 || Z3->queries() > MaxQueries)
    Z3 = std::make_unique<Solver>();
  return *Z3;
}

/// Whether two vectors may differ just in a tail that nothing reads.
static bool changesLengths(const Program &Before, const Program &After) {
  auto LengthsIn = [](const Program &P) {
    StringMap<std::set<std::pair<uint32_t, bool>>> ByOperation;
    for (const targets::ElementForm &Form : make_second_range(P.Vectors))
      if (Form.Bits)
        ByOperation[Form.Operation].emplace(Form.Length.AtMost,
                                            Form.Length.IsFull);
    return ByOperation;
  };
  auto Old = LengthsIn(Before);
  return any_of(LengthsIn(After), [&](const auto &Now) {
    return Old.contains(Now.first()) && Old.at(Now.first()) != Now.second;
  });
}

static Verdict proveAs(const Recasting &How, const Product &Programs,
                       const ProverOptions &Options, bool Explains) {
  Solver Z3(Options.DumpPrefix);
  if (!Options.Audit)
    Z3.limitSteps(Options.IsThorough ? ThoroughSteps : QuickSteps);
  // A recasting is a guess, so no difference under it counts.
  std::optional<MemoryWindow> RefuteIn;
  if (Options.Refute && How.Points.empty() && How.Frame.empty() &&
      !How.Layout &&
      !changesLengths(Programs.Before.program(), Programs.After.program()))
    RefuteIn = Options.Window;
  SmallVector<NodePair> Unequal;
  for (unsigned Round = 1;; ++Round) {
    Search Finder(Programs, Unequal);
    std::optional<Certificate> Proof = Finder.certificate();
    if (Options.Log && !Explains)
      log(How, Finder, Proof, *Options.Log);
    SmallVector<Rejection, 0> Rejections;
    if (Proof)
      Rejections = check(Programs, *Proof,
                         Options.DumpPrefix.empty() ? sharedSolver() : Z3);
    size_t Known = Unequal.size();
    for (const Rejection &R : Rejections)
      if (R.Unmet == Requirement::Identity && Round != MaxRounds)
        Unequal.emplace_back(R.Before, R.After);
    if (Unequal.size() != Known)
      continue;

    Verdict V;
    if (!Explains && (!Proof || !Rejections.empty()))
      return V;
    if (!Proof)
      V = diagnose(Finder, Z3, RefuteIn);
    else if (!Rejections.empty())
      V = explainRejection(Finder, Rejections.front(), Z3, RefuteIn);
    else if (Options.Audit && !satisfiesConditions(Programs, *Proof, Z3))
      V = {Verdict::Unknown, "audit",
           "Z3 did not accept a condition of the proof"};
    else
      V.Is = Verdict::Proved; // The only place that says so.
    V.NeededZ3 =
        V.Is == Verdict::Proved ? !Proof->Unfolded.empty() : Z3.queries() != 0;
    V.FillsUndefined = Finder.goals().fillsUndefined();
    return V;
  }
}

static std::optional<Counterexample>
reach(Flow &Code, SegmentId Target, MemoryWindow Window, unsigned Steps) {
  std::optional<Product> Twice = Product::make(Code, Code);
  if (!Twice)
    return std::nullopt;
  Solver Z3;
  Z3.limitSteps(Steps);
  Search Paired(*Twice);
  return Refuter(Paired.rules(), Z3, Window).reach(Target);
}

static Verdict proveInStep(Flow &Before, Flow &After,
                           const ProverOptions &Options) {
  Recasting How = guessRecasting(Before, After);
  RecastRefusal Why;
  std::optional<Product> Programs = Product::make(Before, After, How, &Why);
  if (!Programs)
    return explainRefusal(Before, After, Why);
  if (Verdict V = proveAs(How, *Programs, Options, /*Explains=*/false);
      V.Is == Verdict::Proved)
    return V;
  for (const Recasting &Other : guessAgain(Before, After, How))
    if (std::optional<Product> Again = Product::make(Before, After, Other))
      if (Verdict V = proveAs(Other, *Again, Options, /*Explains=*/false);
          V.Is == Verdict::Proved)
        return V;
  return proveAs(How, *Programs, Options, /*Explains=*/true);
}

Verdict prove(Flow &Before, Flow &After, const ProverOptions &Options) {
  Verdict V = proveInStep(Before, After, Options);
  if (V.Is == Verdict::Unknown && Options.Refute)
    if (std::optional<VolatileGap> Gap = findVolatileGap(Before, After))
      if (auto Found = reach(After, Gap->Through, Options.Window, QuickSteps))
        return {
            .Is = Verdict::Refuted,
            .Rule = "volatile-skipped",
            .Reason =
                "on some path, a volatile or atomic access is no longer made",
            .Before = {Gap->Access},
            .Witness = std::move(Found),
            .NeededZ3 = true};
  return V;
}

std::optional<Counterexample> findInputs(Flow &Code, BlockId Block,
                                         MemoryWindow Window) {
  ArrayRef Segments = Code.program().Segments;
  const Segment *Target = find_if(Segments, [&](const Segment &S) {
    return is_contained(S.Blocks, Block);
  });
  if (Target == Segments.end())
    return std::nullopt;
  return reach(Code, Target - Segments.begin(), Window, HintSteps);
}

} // namespace regproof::prover
