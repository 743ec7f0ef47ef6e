#include "harness/judge/Record.h"
#include "harness/passes/Table.h"
#include "reports/Fingerprint.h"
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

void Record::passed(StringRef Pass, Passage How) {
  Passages &Seen = Passes[Pass.str()];
  Seen.AnyRan |= How != Passage::Skipped;
  Seen.AllJudged &= How == Passage::Judged;
}

void Record::decided(StringRef Pass, StepResult Result) {
  Tally &Count = Totals.Proofs[Pass.str()];
  ++(Result.Is <= StepResult::Proved    ? Count.Proved
     : Result.Is == StepResult::Refuted ? Count.Refuted
                                        : Count.Unknown);
  Count.Tested += Result.Is == StepResult::Tested;
  *Count.Unchanged += Result.Is == StepResult::Unchanged;
  *Count.NeededZ3 += Result.NeededZ3;
  Count.Run += Result.WasRun;
  Settled = {Settled.Steps + 1, Findings.size(), Drawings.size()};
}

void Record::leftUnproved(StringRef Pass) {
  Totals.LivenessOnly.insert(Pass.str());
}

const Finding *Record::firstError() const {
  auto It = find_if(Findings, [](const Finding &F) { return F.isError(); });
  return It == Findings.end() ? nullptr : &*It;
}

unsigned Record::rewindToLastStep() {
  Findings.resize(Settled.Findings);
  Drawings.resize(Settled.Drawings);
  return Settled.Steps;
}

bool Record::provesSameAs(const Record &Other,
                          const std::set<std::string> &Retried) const {
  return std::ranges::equal(
      Totals.Proofs, Other.Totals.Proofs, [&](auto &A, auto &B) {
        return A.first == B.first && A.second.total() == B.second.total() &&
               (Retried.contains(A.first) ? A.second.Proved >= B.second.Proved
                                          : A.second.Proved == B.second.Proved);
      });
}

void Record::noteUnrun(const std::set<std::string> &Passes,
                       const std::string &Why) {
  for (Finding &F : Findings)
    if (F.isFromProver() && Passes.contains(F.Pass))
      F.Notes.push_back({"not run: " + Why});
}

Fate Record::fateOf(const std::string &Pass) const {
  if (Pass == AnyEnginePass && any_of(make_first_range(Passes), isOwnPass))
    return Fate::Done;
  auto It = Passes.find(Pass);
  return It == Passes.end()  ? Fate::Absent
         : It->second.AnyRan ? Fate::Done
                             : Fate::Skipped;
}

Clearance Record::clearance(const FunctionOrigin &From) const {
  Clearance Cleared{From.Target};
  for (const auto &[Pass, Seen] : Passes)
    if (Seen.AllJudged)
      Cleared.Sound.push_back(Pass);
  for (const Finding &F : Findings)
    if (F.isError() && !F.isFromProver())
      erase(Cleared.Sound, F.Pass);
  for (const auto &[Pass, Count] : Totals.Proofs)
    if (Count.Proved == Count.total())
      Cleared.Proved.push_back(Pass);
  return Cleared;
}

void Record::moveFindingsTo(Report &Into, const FunctionOrigin &From) {
  // A replay must not fail for want of a pass that only other functions met.
  bool AsksTooMuch = none_of(Findings, std::mem_fn(&Finding::isDeath)) &&
                     any_of(From.AskedPasses, [&](const std::string &Pass) {
                       return fateOf(Pass) != Fate::Done;
                     });
  for (Finding &F : Findings) {
    F.File = From.File;
    F.Target = From.Target;
    F.Function = From.Function;
    F.InputDigest = From.InputDigest;
    F.Replay = From.Replay;
    if (AsksTooMuch) {
      erase_if(F.Replay, [](StringRef Word) {
        return Word.starts_with("-pass=") || Word.starts_with("--pass=");
      });
      F.Replay.push_back("--pass=" + F.Pass);
    }
    if (!F.Line)
      F.Line = From.Line;
  }
  assignFingerprints(Findings);
  move(std::exchange(Findings, {}), std::back_inserter(Into.Findings));
}

void Record::moveTo(Report &Into, const FunctionOrigin &From) {
  // A generated function has no file, and is never checked again.
  if (!From.File.empty())
    Into.Checked[clearance(From)].insert(
        {From.File, From.Function, From.InputDigest});
  for (const std::string &Pass : From.AskedPasses)
    if (Fate Is = fateOf(Pass); Is != Fate::Absent)
      Into.AskedPasses[Pass] = std::max(Into.AskedPasses[Pass], Is);
  Totals.Functions = 1;
  Totals.EndToEnd = From.IsEndToEnd;
  Totals.ProvedEndToEnd =
      From.IsEndToEnd && !firstError() && !Totals.Proofs.empty() &&
      all_of(make_second_range(Totals.Proofs),
             [](const Tally &T) { return T.Proved == T.total(); });
  Into.Targets[From.Target] += std::exchange(Totals, {});
  for (Drawing &D : Drawings) {
    D.File = From.File;
    D.Target = From.Target;
  }
  move(std::exchange(Drawings, {}), std::back_inserter(Into.Drawings));
  moveFindingsTo(Into, From);
}

void Record::moveErrorsTo(Report &Into, const FunctionOrigin &From) {
  erase_if(Findings, [](const Finding &F) { return !F.isError(); });
  moveFindingsTo(Into, From);
}

} // namespace regproof::harness
