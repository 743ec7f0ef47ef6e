#include "triage/Triage.h"
#include "harness/input/LLVMOptions.h"
#include "harness/pipeline/Pipeline.h"
#include "harness/run/Parts.h"
#include "host/Scratch.h"
#include "reports/Text.h"
#include "triage/Isolate.h"
#include "triage/OutFolder.h"
#include "triage/reduce/LitTest.h"
#include "triage/reduce/WithRecipe.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace regproof::harness;
using namespace regproof::reports;

namespace regproof::triage {

namespace {

/// Follows up one error.
class Inquiry {
public:
  Inquiry(const TriageOptions &Options, const Source &Code,
          const Attempt &Tried, Diagnosis &Out)
      : Options(Options), Code(Code), Tried(Tried), Out(Out),
        Guilty(Out.Findings.front()), Base(Options.Base) {
    Base.Machine = Tried.Machine;
    Base.OnlyFunctions = {Guilty.Function};
    Base.Judging.Illustrate = false;
    // Each later run would repeat proofs that have no bearing on the error.
    Base.Judging.ProveAll = false;
    Base.Judging.NamedPasses = {Guilty.Pass};
    if (Guilty.Is == Kind::Hang)
      Base.Timeout = std::min(Base.Timeout, 10.0);
  }

  Error run();

private:
  void say(const Twine &Sentence) { Out.Verdict.push_back(Sentence.str()); }
  void blame();
  void askEngine();
  void isolateAndReduce();
  /// \returns false if \p From does not show the error under \p How.
  bool reduce(const Source &From, Recipe How);
  bool reduceSteps(ArrayRef<Step> Steps);

  const TriageOptions &Options;
  const Source &Code;
  const Attempt &Tried;
  Diagnosis &Out;
  const Finding Guilty;
  CheckOptions Base;
};

} // namespace

void Inquiry::blame() {
  say("The first pass to go wrong is " + Guilty.Pass + ", in '" +
      Guilty.Function + "' (" + name(Guilty.Is) + ").");
  if (const Finding &Last = Out.Findings.back();
      Last.isDeath() && Last.Pass != Guilty.Pass)
    say(Last.Pass + (Last.Is == Kind::Crash ? " crashes" : " hangs") +
        " only later, on code that was already wrong.");
  if (!stopsLlc(Guilty))
    say("LLVM's verifier accepts its output.");
}

void Inquiry::askEngine() {
  std::string Pass = enginePassFor(Guilty.Pass).str();
  if (Pass == Guilty.Pass)
    return say("The engine has no pass of its own to set against " +
               Guilty.Pass + ".");
  ScopedOptions Set(Tried.How.Options);
  CheckOptions WithEngine = optionsFor(Tried.How, Base);
  WithEngine.UseEngine = true;
  WithEngine.Judging.OnlyPasses = {Pass};
  TaskProgress Unwatched;
  std::optional<Report> R =
      expectedToOptional(checkPart(Code, {}, WithEngine, Unwatched));
  Tally Proofs = R ? R->totals().Proofs[Pass] : Tally();
  auto Wrong = [&](const Finding &F) { return F.isError() && F.Pass == Pass; };
  if (!Proofs.total())
    say("The engine could not be run on this input.");
  else if (any_of(R->Findings, Wrong))
    say("The engine gets this input wrong too: " +
        find_if(R->Findings, Wrong)->Message + ".");
  else if (Proofs.Unknown)
    say("The engine keeps liveness right on this input, but its output could "
        "not be proved.");
  else
    say("The engine gets this input right: the output of " + Pass +
        " is proved.");
}

bool Inquiry::reduce(const Source &From, Recipe How) {
  CheckOptions Quick = Base;
  // Each step that still hangs costs the whole limit.
  Quick.Timeout = std::min(Base.Timeout, Guilty.Is == Kind::Hang ? 1.0 : 10.0);
  {
    ScopedOptions Set(How.Options);
    std::optional<Finding> F = firstError(From, optionsFor(How, Quick));
    if (!F || F->Is != Guilty.Is || F->Pass != Guilty.Pass)
      return false;
  }
  std::optional<Reduced> Small =
      reduceWithRecipe(From, How, Quick, Options.Input.Loads,
                       std::chrono::duration<double>(Options.Seconds));
  if (!Small)
    return false;
  Out.TestIsMir = From.Is == Source::MIR;
  Out.Test = litTest(*Small, How, Quick, Options.Input.Loads);
  Out.InTest = Small->Shows;
  say(Out.testName() + " shows it in " +
      counted(Small->Instructions, "instruction") + ".");
  return true;
}

/// Tries the guilty pass alone, and then with more and more of those before it.
bool Inquiry::reduceSteps(ArrayRef<Step> Steps) {
  Recipe How{{}, Tried.How.Options};
  erase_if(How.Options, isPipelineLimit);
  for (const Step &First : reverse(Steps)) {
    How.Passes.insert(How.Passes.begin(), First.Pass);
    if (reduce({Code.Path, Source::MIR, First.Mir}, How))
      return true;
  }
  return false;
}

Error Inquiry::run() {
  if (Guilty.Pass == InputPass) {
    say("The input is already invalid, in '" + Guilty.Function +
        "', so no pass is to blame.");
    return Error::success();
  }
  blame();
  askEngine();
  if (Options.Out.empty())
    return Error::success();
  if (Error E = host::Scratch::checkRoom())
    return createStringError("the repro was not reduced: " +
                             toString(std::move(E)));
  isolateAndReduce();
  return Error::success();
}

void Inquiry::isolateAndReduce() {
  Isolated Around = [&] {
    ScopedOptions Set(Tried.How.Options);
    CheckOptions Check = optionsFor(Tried.How, Base);
    Check.Judging.Prove = Guilty.Is == Kind::Miscompile;
    Check.Judging.Proofs.Confirm = false;
    return isolate(Code, Check, Guilty);
  }();
  Out.After = std::move(Around.After);
  if (!Around.Steps.empty())
    Out.Before = Around.Steps.back().Mir;
  if (reduceSteps(Around.Steps))
    return;

  Recipe Whole = Tried.How;
  if (Code.Is != Source::MIR) {
    say(Around.Steps.empty()
            ? "There is no MIR before that pass, so the IR is reduced."
            : "The error does not show in the MIR as LLVM reads it back, so "
              "the IR is reduced.");
    erase_if(Whole.Options,
             [](StringRef Option) { return Option.starts_with("-stop-"); });
    Recipe Cut = Whole;
    Cut.Options.push_back("-stop-after=" + Guilty.Pass);
    if (!errorToBool(checkPassNames(Guilty.Pass)) && reduce(Code, Cut))
      return;
  }
  if (!reduce(Code, Whole))
    say("It could not be reduced: no valid input of one function shows it.");
}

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

static Expected<Report> triage(const TriageOptions &Options,
                               TaskProgress &Progress) {
  Expected<Repro> Read = readRepro(Options.Input);
  if (!Read)
    return Read.takeError();

  Diagnosis Found;
  Report All{.Inputs = {Options.Input.Path}};
  for (const Attempt &Tried : Read->Attempts) {
    Report R;
    {
      ScopedOptions Set(Tried.How.Options);
      CheckOptions Check = optionsFor(Tried.How, Options.Base);
      Check.Machine = Tried.Machine;
      if (Error E = checkPassNames(Tried.How.Passes))
        R.Problems.push_back(toProblem(std::move(E), Options.Input.Path));
      else if (Error E = checkPart(Read->Code, {}, Check, Progress).moveInto(R))
        R.Problems.push_back(toProblem(std::move(E), Options.Input.Path));
    }
    for (Finding &F : R.Findings) {
      F.Replay = replayOf(F, Options);
      // Instruction selection is no step from machine code to machine code.
      F.IsDemanded &= F.Rule != "no-before";
    }
    if (!R.count(Severity::Error)) {
      describeClean(Tried, R, Found);
      All.merge(std::move(R));
      continue;
    }

    Found = {.Findings = findingsAtFault(R)};
    if (Error E = Inquiry(Options, Read->Code, Tried, Found).run())
      R.Problems.push_back(toProblem(std::move(E), Options.Input.Path));
    if (size_t Others = R.count(Severity::Error) - Found.Findings.size())
      Found.Verdict.push_back("Other functions have " +
                              counted(Others, "error") +
                              "; --function= picks one.");
    for (Finding &F : R.Findings)
      if (!Found.Test.empty() &&
          F.Fingerprint == Found.Findings.front().Fingerprint)
        F.Reproducer = Options.Out + "/" + Found.testName().str();
    R.Inputs = std::move(All.Inputs);
    All = std::move(R);
    break;
  }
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
