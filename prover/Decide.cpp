#include "prover/Decide.h"
#include "prover/model/Print.h"
#include "prover/refute/Diagnose.h"
#include "prover/refute/Refuter.h"
#include "prover/search/Points.h"
#include "prover/smt/Conditions.h"

using namespace llvm;

namespace regproof::prover {

static void log(const Product &Programs,
                const std::optional<Certificate> &Proof, raw_ostream &OS) {
  print(Programs.Before.program(), OS << "before:\n");
  print(Programs.After.program(), OS << "after:\n");
  if (Proof)
    print(*Proof, OS << "certificate:\n");
}

Verdict prove(Flow &Before, Flow &After, const ProverOptions &Options) {
  SegmentId Mismatch = findShapeMismatch(Before.program(), After.program());
  std::vector<Point> Points;
  if (Mismatch != NoId)
    Points = findPoints(Before.program(), After.program());
  std::optional<Product> Programs = Product::cut(Before, After, Points);
  if (!Programs || (Mismatch != NoId && Points.empty()))
    return explainShape(Before, After, Mismatch);

  Solver Z3(Options.DumpPrefix);
  Search Finder(*Programs, Z3);
  std::optional<Certificate> Proof = Finder.certificate();
  if (Proof)
    Proof->Points = std::move(Points);
  if (Options.Log)
    log(*Programs, Proof, *Options.Log);

  // Points are a guess, so no difference under them counts.
  std::optional<MemoryWindow> RefuteIn;
  if (Options.Refute && Mismatch == NoId)
    RefuteIn = Options.Window;
  Verdict V;
  if (!Proof)
    V = Mismatch != NoId ? explainShape(Before, After, Mismatch)
                         : diagnose(Finder, Z3, RefuteIn);
  else if (auto Rejections = check(*Programs, *Proof, Z3); !Rejections.empty())
    V = explainRejection(Finder, Rejections.front(), Z3, RefuteIn);
  else
    V.Is = Verdict::Proved; // The only place that says so.
  V.NeededZ3 = Z3.queries() != 0;
  V.FillsUndefined = Finder.goals().fillsUndefined();
  if (Proof && V.Is == Verdict::Proved && Options.Audit &&
      !satisfiesConditions(*Programs, *Proof, Z3))
    return {Verdict::Unknown, "audit",
            "Z3 did not accept a condition of the proof"};
  return V;
}

std::optional<Counterexample> findInputs(Flow &Code, BlockId Block,
                                         MemoryWindow Window) {
  ArrayRef Segments = Code.program().Segments;
  const Segment *Target = find_if(Segments, [&](const Segment &S) {
    return is_contained(S.Blocks, Block);
  });
  std::optional<Product> Twice = Product::cut(Code, Code, {});
  if (!Twice || Target == Segments.end())
    return std::nullopt;
  Solver Z3;
  Z3.IsHasty = true;
  Search Paired(*Twice, Z3);
  return Refuter(Paired.rules(), Z3, Window).reach(Target - Segments.begin());
}

} // namespace regproof::prover
