#include "triage/Triage.h"
#include "harness/input/LLVMOptions.h"
#include "harness/pipeline/Pipeline.h"
#include "harness/run/Parts.h"
#include "reports/Text.h"
#include "triage/Inquiry.h"
#include "triage/OutFolder.h"
#include "triage/bisect/Weigh.h"
#include "triage/reduce/ByRuns.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace regproof::harness;
using namespace regproof::reports;

namespace regproof::triage {

/// The findings of the function that LLVM dies on, which is what the repro was
/// sent for, or else of the first with an error.
static std::vector<Finding> findingsAtFault(const Report &R) {
  auto Chosen = find_if(R.Findings, std::mem_fn(&Finding::isDeath));
  if (Chosen == R.Findings.end())
    Chosen = find_if(R.Findings, std::mem_fn(&Finding::isError));
  std::vector<Finding> Errors;
  for (const Finding &F : R.Findings)
    if (F.isError() && F.Function == Chosen->Function)
      Errors.push_back(F);
  return Errors;
}

/// Names each pass whose proof is missing, once for each reason.
static void addSuspects(const Report &R, Diagnosis &Out) {
  constexpr unsigned MostShown = 5;
  MapVector<std::pair<StringRef, StringRef>, SmallVector<const Finding *>>
      Alike;
  for (const Finding &F : R.Findings)
    if (F.IsDemanded)
      Alike[{F.Pass, F.Rule}].push_back(&F);
  for (ArrayRef<const Finding *> Steps : make_second_range(Alike)) {
    const Finding &F = *Steps.front();
    Out.Verdict.push_back(
        "Suspect: " + F.Pass + ", in '" + F.Function + "'" +
        (Steps.size() > 1 ? " and " + counted(Steps.size() - 1, "other step")
                          : "") +
        ", is " + F.Message + ".");
    if (F.At && Out.Findings.size() < MostShown) {
      Out.Findings.push_back(F);
      Out.Findings.back().Replay.clear();
    }
  }
}

/// Says what was done in an attempt that showed no error.
static void describeClean(const Attempt &Tried, Report R, Diagnosis &Out) {
  R.addUnmetRequests();
  if (!R.Problems.empty())
    return Out.Verdict.push_back(
        "Not all could be checked: " + R.Problems.front().Message + ".");
  std::string How = shellWords(Tried.How.arguments());
  std::string What = counted(R.totals().Functions, "function") + " for " +
                     join(to_vector(make_first_range(R.Targets)), ", ") +
                     " with " +
                     (Tried.How.Passes.empty() ? "the backend" : "llc") +
                     (How.empty() ? "" : " " + How);
  Out.Verdict.push_back(
      R.isInconclusive()
          ? "The result is inconclusive for " + What +
                ": a miscompile may hide in a step that is not proved."
          : "No error in " + What + ".");
  addSuspects(R, Out);
}

static std::vector<std::string> replayOf(const Finding &F,
                                         const TriageOptions &Options) {
  std::vector<std::string> Words = Options.Replay;
  Words.insert(find(Words, "--"), functionOption(F.Function));
  return Words;
}

/// Runs the steps that the prover ran out of time on, up to the first that
/// shows a difference.
static void runAbandonedSteps(const Source &Code, const CheckOptions &Options,
                              Report &R) {
  auto IsAbandoned = [](const Finding &F) { return F.Rule == "prover-failed"; };
  CheckOptions Runs = byRuns(Options, /*IsThorough=*/true);
  Runs.OnlyFunctions.clear();
  Runs.Judging.NamedPasses.clear();
  for (const Finding &F : make_filter_range(R.Findings, IsAbandoned)) {
    if (!is_contained(Runs.OnlyFunctions, F.Function))
      Runs.OnlyFunctions.push_back(F.Function);
    Runs.Judging.NamedPasses.push_back(F.Pass);
  }
  if (Runs.OnlyFunctions.empty())
    return;
  LoadedModule Loaded = cantFail(loadModule(Code, Options.Machine));
  Report Tried = checkAsAsked(Loaded, Runs);
  if (Tried.Findings.empty() || !isSeenOnlyByRuns(Tried.Findings.front()))
    return;
  const Finding &Wrong = Tried.Findings.front();
  auto Step = find_if(R.Findings, [&](const Finding &F) {
    return IsAbandoned(F) && F.Function == Wrong.Function &&
           F.Pass == Wrong.Pass;
  });
  if (Step == R.Findings.end())
    return;
  *Step = Wrong;
  Tally &Steps = R.Targets[Wrong.Target].Proofs[Wrong.Pass];
  --Steps.Unknown;
  ++Steps.Refuted;
}

/// Judges \p Functions, or all if there are none.
static Report check(const TriageOptions &Options, const Source &Code,
                    const Attempt &Tried, ArrayRef<std::string> Functions,
                    TaskProgress &Progress) {
  Options.ShowProgress("checking");
  ScopedOptions Set(Tried.How.Options);
  CheckOptions Check = optionsFor(Tried.How, Options.Base);
  Check.Machine = Tried.Machine;
  Check.OnlyFunctions = Functions;
  Report R;
  if (Error E = checkPassNames(Tried.How.Passes))
    R.Problems.push_back(toProblem(std::move(E), Options.Input.Path));
  else if (Error E = checkPart(Code, {}, Check, Progress).moveInto(R))
    R.Problems.push_back(toProblem(std::move(E), Options.Input.Path));
  if (!R.count(Severity::Error))
    runAbandonedSteps(Code, Check, R);
  for (Finding &F : R.Findings) {
    F.Replay = replayOf(F, Options);
    // Instruction selection is no step from machine code to machine code.
    F.IsDemanded &= F.Rule != "no-before";
  }
  return R;
}

/// \p R has an error.
static void explain(const TriageOptions &Options, const Source &Code,
                    const Attempt &Tried, unsigned Run, Report &R,
                    Diagnosis &Found) {
  if (Error E = inquire(Options, Code, Tried, Run, Found))
    R.Problems.push_back(toProblem(std::move(E), Options.Input.Path));
  if (size_t Others = R.count(Severity::Error) - Found.Findings.size())
    Found.Verdict.push_back("Other functions have " + counted(Others, "error") +
                            "; --function= picks one.");
  for (Finding &F : R.Findings)
    if (!Found.Test.empty() &&
        F.Fingerprint == Found.Findings.front().Fingerprint)
      F.Reproducer = Options.Out + "/" + Found.testName().str();
}

static Report triageByJudges(const TriageOptions &Options, const Repro &Read,
                             TaskProgress &Progress, Diagnosis &Found) {
  Report All;
  for (const Attempt &Tried : Read.Attempts) {
    Report R =
        check(Options, Read.Code, Tried, Options.Base.OnlyFunctions, Progress);
    if (R.count(Severity::Error)) {
      Found = {.Findings = findingsAtFault(R)};
      explain(Options, Read.Code, Tried, 0, R, Found);
      return R;
    }
    describeClean(Tried, R, Found);
    All.merge(std::move(R));
  }
  return All;
}

/// \p Tried, so changed that it gives an object file which compilers link.
static Attempt forLinking(Attempt Tried) {
  std::vector<std::string> &Options = Tried.How.Options;
  Tried.How.Passes.clear();
  erase_if(Options, isPipelineLimit);
  if (Command{Options}.value("relocation-model").empty())
    Options.emplace_back("-relocation-model=pic");
  return Tried;
}

static Report triageByTest(const TriageOptions &Options, const Repro &Read,
                           TaskProgress &Progress, Diagnosis &Found) {
  Attempt Tried = forLinking(Read.Attempts.front());
  Expected<Bisection> Guilty =
      bisect(Read, Tried, Options.Test, Progress, Found.Verdict);
  if (!Guilty) {
    Problem Why = toProblem(Guilty.takeError(), Options.Input.Path);
    Found.Verdict.push_back("No pass can be named: " + Why.Message + ".");
    return {.Problems = {Why}};
  }

  Report R;
  if (Guilty->Is != Bisection::MiddleEnd)
    R = check(Options, Read.Code, Tried,
              Guilty->Functions.empty() ? Options.Base.OnlyFunctions
                                        : Guilty->Functions,
              Progress);
  if (Guilty->Is != Bisection::MiddleEnd && Guilty->Passes.empty() &&
      !R.count(Severity::Error))
    describeClean(Tried, R, Found);
  weighTest(*Guilty, R, Found.Verdict);
  // The test may need several functions, so its replay picks none.
  for (Finding &F : R.Findings)
    F.Replay = Options.Replay;
  if (!R.count(Severity::Error))
    return R;

  Found.Findings = findingsAtFault(R);
  if (Found.Findings.front().Rule != TestRule)
    explain(Options, Read.Code, Tried, 0, R, Found);
  else if (Guilty->Is == Bisection::MachinePass &&
           Guilty->Functions.size() == 1)
    explain(Options, Read.Code, Tried,
            count(Guilty->Passes, Guilty->Passes.back()), R, Found);
  return R;
}

static Expected<Report> triage(const TriageOptions &Options,
                               TaskProgress &Progress) {
  Expected<Repro> Read = readRepro(Options.Input);
  if (!Read)
    return Read.takeError();
  Diagnosis Found;
  Report All = (Options.Test.Command.empty() ? triageByJudges : triageByTest)(
      Options, *Read, Progress, Found);
  All.Inputs = {Options.Input.Path};
  append_range(Found.Verdict, Read->Caveats);
  Options.Show(Found.explanation());
  if (!Options.Out.empty())
    if (Error E = writeDiagnosis(Found, Options.Out))
      All.Problems.push_back(toProblem(std::move(E)));
  return All;
}

Task triageTask(const TriageOptions &Options) {
  return {{Options.Input.Path},
          [&](TaskProgress &Progress) { return triage(Options, Progress); }};
}

} // namespace regproof::triage
