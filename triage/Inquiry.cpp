#include "triage/Inquiry.h"
#include "harness/input/LLVMOptions.h"
#include "harness/pipeline/Insertion.h"
#include "harness/pipeline/Pipeline.h"
#include "harness/run/Parts.h"
#include "host/Scratch.h"
#include "reports/Text.h"
#include "triage/Isolate.h"
#include "triage/reduce/BugReport.h"
#include "triage/reduce/ByRuns.h"
#include "triage/reduce/LitTest.h"
#include "triage/reduce/Shrinks.h"
#include "triage/reduce/WithRecipe.h"

using namespace llvm;
using namespace regproof::harness;
using namespace regproof::reports;

namespace regproof::triage {

namespace {

class Inquiry {
public:
  Inquiry(const TriageOptions &Options, const Source &Code,
          const Attempt &Tried, unsigned Run, Diagnosis &Out)
      : Options(Options), Code(Code), Tried(Tried), Run(Run), Out(Out),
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
  /// llc's -load options for \p How.
  std::vector<std::string> loadsFor(const Recipe &How) const;
  /// The guilty function alone, if that is short IR which shows the error.
  std::optional<ShowingIR> originalIR() const;
  /// \p Nth is the Run of isolate.
  Isolated isolateRun(unsigned Nth) const;

  const TriageOptions &Options;
  const Source &Code;
  const Attempt &Tried;
  const unsigned Run;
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
  if (!stopsLlc(Guilty) && !Run)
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

std::vector<std::string> Inquiry::loadsFor(const Recipe &How) const {
  std::vector<std::string> Loads = Options.Input.Loads;
  if (any_of(How.Options, isInsertionOption) &&
      none_of(Loads, [](StringRef Load) {
        return Load.ends_with("regproof-plugin.so");
      }))
    Loads.push_back(Options.PluginLoad);
  return Loads;
}

std::optional<ShowingIR> Inquiry::originalIR() const {
  constexpr unsigned MostInstrs = 150;
  if (Code.Is == Source::MIR)
    return std::nullopt;
  LoadedModule Loaded = cantFail(loadModule(Code, Base.Machine));
  Function *F = Loaded.IR->getFunction(Guilty.Function);
  if (!F || F->getInstructionCount() > MostInstrs)
    return std::nullopt;
  pruneModule(*F);
  Source Alone{Code.Path, Source::IR, textOf(*Loaded.IR)};
  ScopedOptions Set(Tried.How.Options);
  CheckOptions Check = optionsFor(Tried.How, Base);
  std::optional<Finding> Shows = firstError(
      Alone,
      isSeenOnlyByRuns(Guilty) ? byRuns(Check, /*IsThorough=*/true) : Check);
  if (!Shows || Shows->Is != Guilty.Is || Shows->Pass != Guilty.Pass)
    return std::nullopt;
  return ShowingIR{Alone, Tried.How, loadsFor(Tried.How)};
}

bool Inquiry::reduce(const Source &From, Recipe How) {
  CheckOptions Quick =
      isSeenOnlyByRuns(Guilty) ? byRuns(Base, /*IsThorough=*/false) : Base;
  // Each step that still hangs costs the whole limit.
  Quick.Timeout = std::min(Base.Timeout, Guilty.Is == Kind::Hang ? 1.0 : 10.0);
  auto Shows = [&] {
    ScopedOptions Set(How.Options);
    std::optional<Finding> F = firstError(From, optionsFor(How, Quick));
    return F && F->Is == Guilty.Is && F->Pass == Guilty.Pass;
  };
  if (!Shows()) {
    if (!isSeenOnlyByRuns(Guilty))
      return false;
    Quick = byRuns(Quick, /*IsThorough=*/true);
    if (!Shows())
      return false;
  }
  std::vector<std::string> Loads = loadsFor(How);
  std::optional<Reduced> Small = reduceWithRecipe(
      From, How, Quick, Loads, std::chrono::duration<double>(Options.Seconds));
  if (!Small)
    return false;
  Out.TestIsMir = From.Is == Source::MIR;
  Out.Test = litTest(*Small, How, Quick, Loads);
  Out.BugReport =
      bugReport({*Small, How, Out.Test, Out.testName().str()},
                Out.TestIsMir ? originalIR() : std::nullopt, Base, Loads);
  say(Out.testName() + " shows it in " +
      counted(Small->Instructions, "instruction") + ".");
  return true;
}

/// Tries the guilty pass alone, and then with more and more of those before it.
bool Inquiry::reduceSteps(ArrayRef<Step> Steps) {
  Recipe How{{}, Tried.How.Options};
  erase_if(How.Options, isPipelineLimit);
  erase_if(How.Options, isInsertionOption);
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
  if (!Run)
    askEngine();
  if (Options.Out.empty())
    return Error::success();
  if (Error E = host::Scratch::checkRoom())
    return createStringError("the repro was not reduced: " +
                             toString(std::move(E)));
  Options.ShowProgress("reducing");
  isolateAndReduce();
  return Error::success();
}

Isolated Inquiry::isolateRun(unsigned Nth) const {
  ScopedOptions Set(Tried.How.Options);
  CheckOptions Check = optionsFor(Tried.How, Base);
  Check.Judging.Prove = Guilty.Is == Kind::Miscompile && !Nth;
  Check.Judging.Proofs.Confirm = false;
  return isolate(Code, Check, Guilty, Nth);
}

void Inquiry::isolateAndReduce() {
  // Runs do not say which of a pass's places in the pipeline is at fault.
  unsigned Nth = Run ? Run : isSeenOnlyByRuns(Guilty);
  Isolated Around = isolateRun(Nth);
  for (Isolated Now = Around;; Now = isolateRun(++Nth)) {
    bool IsFound = Run || reduceSteps(Now.Steps);
    const Isolated &Shown = IsFound ? Now : Around;
    Out.After = Shown.After;
    Out.Before = Shown.Steps.empty() ? "" : Shown.Steps.back().Mir;
    if (Run)
      return say("It is not reduced, since the test needs the whole function.");
    if (IsFound)
      return;
    if (!Nth || Now.After.empty())
      break;
  }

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

Error inquire(const TriageOptions &Options, const Source &Code,
              const Attempt &Tried, unsigned Run, Diagnosis &Out) {
  return Inquiry(Options, Code, Tried, Run, Out).run();
}

} // namespace regproof::triage
