#include "harness/judge/Record.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace regproof::reports;

namespace regproof::harness {

void Record::found(Finding F) {
  // Where the oracle has explained a fault, the verifier only seconds it.
  auto Explained = find_if(Findings, [&](const Finding &Other) {
    return Other.isError() && Other.Pass == F.Pass &&
           Other.Is != Kind::Miscompile && Other.Rule.find("engine-") != 0;
  });
  if (F.Is != Kind::Verifier || !F.isError() || Explained == Findings.end())
    return Findings.push_back(std::move(F));
  Explained->Notes.push_back({F.Message});
  Explained->VerifierAgrees = true;
}

void Record::decided(StringRef Pass, Verdict Is) {
  Tally &Count = Totals.Proofs[Pass.str()];
  ++(Is == Verdict::Proved    ? Count.Proved
     : Is == Verdict::Refuted ? Count.Refuted
                              : Count.Unknown);
}

void Record::leftUnproved(StringRef Pass) {
  Totals.LivenessOnly.insert(Pass.str());
}

const Finding *Record::firstError() const {
  auto It = find_if(Findings, [](const Finding &F) { return F.isError(); });
  return It == Findings.end() ? nullptr : &*It;
}

void Record::moveTo(Report &Into, const Origin &From) {
  Totals.Functions = 1;
  Into.Targets[From.Target] += std::exchange(Totals, {});
  for (Finding &F : Findings) {
    F.File = From.File;
    F.Target = From.Target;
    F.Function = From.Function;
    F.Replay = From.Replay;
    if (!F.Line)
      F.Line = From.Line;
  }
  move(std::exchange(Drawings, {}), std::back_inserter(Into.Drawings));
  assignFingerprints(Findings);
  move(std::exchange(Findings, {}), std::back_inserter(Into.Findings));
}

} // namespace regproof::harness
