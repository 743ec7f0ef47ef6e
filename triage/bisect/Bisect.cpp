// The test must pass on the plainest build and fail on the one that was asked
// for. Each stage then narrows the difference between the two: to the middle
// end or the backend, to functions, and to one pass.

#include "triage/bisect/Bisect.h"
#include "harness/input/LLVMOptions.h"
#include "harness/judge/Identity.h"
#include "harness/pipeline/Emit.h"
#include "harness/run/Check.h"
#include "host/Programs.h"
#include "reports/Text.h"
#include "triage/bisect/Builder.h"
#include "triage/bisect/Search.h"
#include "triage/bisect/UserTest.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace regproof::harness;
using regproof::reports::counted;

namespace regproof::triage {

/// Empty if the test is to get the object file.
static std::vector<std::string> linkerFor(const LoadedModule &Loaded,
                                          const Repro &Read,
                                          const BisectOptions &Options) {
  const Function *Main = Loaded.IR->getFunction("main");
  if (Options.WantsObject || is_contained(Read.LinkFlags, "-c") || !Main ||
      Main->isDeclaration())
    return {};
  std::vector<std::string> Words{
      Options.Clang.empty() ? host::companionProgram("clang") : Options.Clang,
      "--target=" + Loaded.Machine->getTargetTriple().str(),
      "--ld-path=" + host::companionProgram("ld.lld"), "-w"};
  if (any_of(Loaded.IR->global_values(), [](const GlobalValue &Value) {
        return Value.getName().starts_with("_Z") ||
               Value.getName().starts_with("__gxx_");
      }))
    Words.emplace_back("--driver-mode=g++");
  if (!Loaded.Machine->isPositionIndependent())
    Words.emplace_back("-no-pie");
  append_range(Words, Read.LinkFlags);
  Words.emplace_back("-lm");
  return Words;
}

namespace {

class Bisector {
public:
  Bisector(const Repro &Read, const MachineChoice &Machine,
           const ObjectBuilder &Builder, const BisectOptions &Options,
           std::vector<std::string> &Verdict)
      : Read(Read), Machine(Machine), Builder(Builder), Options(Options),
        Verdict(Verdict),
        Test(Options.Command, linkerFor(Builder.loaded(), Read, Options),
             Options.Seconds) {}

  Expected<Bisection> run();

private:
  void say(const Twine &Sentence) { Verdict.push_back(Sentence.str()); }
  void showLeft(size_t Left, StringRef What) const {
    Options.ShowProgress("bisecting " + What + ": " + Twine(Left) + " left, " +
                         counted(Log2_64_Ceil(Left), "step"));
  }
  Expected<bool> fails(Expected<std::string> Object) {
    return Object ? Test.fails(*Object) : Object.takeError();
  }
  Expected<bool> failsSteadily(Expected<std::string> Object) {
    return Object ? Test.failsSteadily(*Object) : Object.takeError();
  }
  /// Has clang compile the source with \p Flags too, and builds that at -O0.
  Expected<std::string> rebuild(ArrayRef<std::string> Flags,
                                std::string *Log = nullptr) const;

  /// Fails unless the test passes at -O0, and fails on \p Whole.
  Error checkEnds(StringRef Whole);
  /// The same for two builds that a search has found to be neighbours.
  Error confirm(Expected<std::string> Good, Expected<std::string> Bad);
  Error findOptimizerPass();
  Error findFunctions();
  Error findPass();
  std::string functionsFound() const;

  const Repro &Read;
  const MachineChoice &Machine;
  const ObjectBuilder &Builder;
  const BisectOptions &Options;
  std::vector<std::string> &Verdict;
  UserTest Test;
  std::optional<std::vector<unsigned>> Suspects;
  Bisection Found;
};

} // namespace

Expected<std::string> Bisector::rebuild(ArrayRef<std::string> Flags,
                                        std::string *Log) const {
  Expected<Source> Code = Read.Recompile(Flags, Log);
  if (!Code)
    return Code.takeError();
  Expected<ObjectBuilder> Again =
      ObjectBuilder::create(*Code, Machine, Options.Seconds);
  return Again ? Again->buildPlain() : Again.takeError();
}

Error Bisector::checkEnds(StringRef Whole) {
  // This one first, since the time that it takes limits the others.
  Options.ShowProgress("testing the build at -O0");
  Expected<bool> PlainFails =
      failsSteadily(Read.Recompile ? rebuild({"-O0"}) : Builder.buildPlain());
  if (!PlainFails)
    return PlainFails.takeError();
  Options.ShowProgress("testing the optimized build");
  Expected<bool> WholeFails = Test.failsSteadily(Whole);
  if (!WholeFails)
    return WholeFails.takeError();
  if (!*WholeFails)
    return createStringError("the test passes on the optimized build, so there "
                             "is nothing to bisect");

  const host::ShellResult &Failed = Test.lastFailure();
  say("The test fails on the " +
      Twine(Test.getsProgram() ? "linked program" : "object file") + " (" +
      Failed.Failure + ")" + (*PlainFails ? "." : ", and passes at -O0."));
  if (!*PlainFails)
    return Error::success();
  constexpr size_t LinesShown = 5;
  SmallVector<StringRef> Lines;
  SplitString(Failed.Output, Lines, "\r\n");
  for (StringRef Line : ArrayRef(Lines).take_back(LinesShown))
    say("  | " + Line);
  return createStringError(
      "the test fails at -O0 too, so no optimization is to blame: suspect the "
      "program, the test, or the part of the compiler that always runs");
}

Error Bisector::confirm(Expected<std::string> Good, Expected<std::string> Bad) {
  if (!Good || !Bad)
    return joinErrors(Good.takeError(), Bad.takeError());
  Options.ShowProgress("repeating the last tests");
  for (bool Wanted : {false, true}) {
    Expected<bool> Failed = Test.failsSteadily(Wanted ? *Bad : *Good);
    if (!Failed)
      return Failed.takeError();
    if (*Failed != Wanted)
      return createStringError("the test is flaky, or the build is: they "
                               "contradict what they showed before");
  }
  return Error::success();
}

/// What \p Log, of a run with -opt-bisect-limit, says of each pass that ran.
static SmallVector<StringRef> passesRun(StringRef Log) {
  SmallVector<StringRef> Passes;
  for (StringRef Line : split(Log, '\n'))
    if (Line.starts_with("BISECT: running pass"))
      Passes.push_back(Line.split(") ").second);
  return Passes;
}

Error Bisector::findOptimizerPass() {
  Found.Is = Bisection::MiddleEnd;
  say("The fault is in the middle end, and not in the backend: the test fails "
      "on the optimized IR even with the backend at -O0.");
  auto UpTo = [&](size_t Count, std::string *Log = nullptr) {
    return rebuild({"-mllvm", "-opt-bisect-limit=" + utostr(Count)}, Log);
  };
  std::string Log;
  if (Error E = UpTo(INT_MAX - 1, &Log).takeError())
    return E;
  SmallVector<StringRef> Passes = passesRun(Log);
  Expected<bool> NoneNeeded = fails(UpTo(0));
  if (!NoneNeeded)
    return NoneNeeded.takeError();
  if (*NoneNeeded || Passes.empty()) {
    say("It fails with -opt-bisect-limit=0 too, so suspect the front end, or "
        "a pass that cannot be skipped.");
    return confirm(rebuild({"-O0"}), UpTo(0));
  }
  Expected<size_t> First = firstFailing(
      Passes.size(), [&](size_t Count) { return fails(UpTo(Count)); },
      [&](size_t Left) { showLeft(Left, "the middle end"); });
  if (!First)
    return First.takeError();
  if (Error E = confirm(UpTo(*First - 1), UpTo(*First)))
    return E;
  say("It fails from -mllvm -opt-bisect-limit=" + Twine(*First) +
      " on, which is " + Passes[*First - 1] + ".");
  return Error::success();
}

Error Bisector::findFunctions() {
  ArrayRef<LoadedFunction> Functions = Builder.loaded().Functions;
  std::vector<unsigned> All;
  for (auto [Index, F] : enumerate(Functions))
    if (Options.Functions.empty() || is_contained(Options.Functions, F.Name) ||
        is_contained(Options.Functions,
                     StringRef(functionOption(F.Name)).split('=').second))
      All.push_back(Index);
  if (All.size() < Options.Functions.size())
    return createStringError("--function names one that the repro lacks");
  auto Fails = [&](std::vector<unsigned> Some) {
    return fails(Builder.build({std::move(Some)}));
  };

  if (Functions.size() == 1 && All.size() == 1) {
    Found.Functions = {Functions.front().Name};
    return Error::success();
  }
  showLeft(All.size(), "functions");
  Expected<bool> FailsApart = Fails(All);
  if (!FailsApart)
    return FailsApart.takeError();
  if (!*FailsApart && !Options.Functions.empty())
    return createStringError("the test passes if only the functions of "
                             "--function are optimized");
  Expected<bool> FailsWithNone = *FailsApart ? Fails({}) : true;
  if (!FailsWithNone)
    return FailsWithNone.takeError();
  if (*FailsWithNone) {
    say("No function can be singled out: the test's result changes when they "
        "are compiled apart.");
    return Error::success();
  }
  if (Error E = failingSubset(All, Fails, [&](size_t Left) {
                  showLeft(Left, "functions");
                }).moveInto(Suspects))
    return E;
  for (unsigned Index : *Suspects)
    Found.Functions.push_back(Functions[Index].Name);
  say("Of " + counted(Functions.size(), "function") +
      ", it is enough to optimize " + functionsFound() + ".");
  return Error::success();
}

std::string Bisector::functionsFound() const {
  return Found.Functions.empty() ? "the module"
                                 : "'" + join(Found.Functions, "' and '") + "'";
}

Error Bisector::findPass() {
  Expected<std::vector<BackendPass>> Passes =
      backendPasses(*Builder.loaded().Machine);
  if (!Passes)
    return Passes.takeError();
  auto UpTo = [&](size_t Count) { return Builder.build({Suspects, Count}); };
  showLeft(Passes->size(), "passes");
  Expected<bool> NoneNeeded = fails(UpTo(0));
  if (!NoneNeeded)
    return NoneNeeded.takeError();
  if (*NoneNeeded) {
    Found.Is = Bisection::Indispensable;
    say("It fails even with every pass off that can be switched off, so "
        "suspect the others, such as the coalescer and the allocator.");
    return confirm(Builder.buildPlain(), UpTo(0));
  }
  Expected<size_t> First = firstFailing(
      Passes->size(), [&](size_t Count) { return fails(UpTo(Count)); },
      [&](size_t Left) { showLeft(Left, "passes"); });
  if (!First)
    return First.takeError();
  if (Error E = confirm(UpTo(*First - 1), UpTo(*First)))
    return E;

  Passes->resize(*First);
  for (const BackendPass &Pass : *Passes)
    Found.Passes.push_back(Pass.Name);
  say("The test passes if the backend stops optimizing " + functionsFound() +
      " before " + Found.Passes.back() + ", and fails if it stops after it.");
  size_t MachinePasses =
      count_if(*Passes, std::mem_fn(&BackendPass::IsMachinePass));
  Found.Is = MachinePasses > 1 ? Bisection::MachinePass : Bisection::Selection;
  if (Found.Is == Bisection::Selection)
    say(Twine("So the fault is in ") +
        (MachinePasses ? "" : "an IR pass of the backend, before ") +
        "instruction selection, which no judge of regproof's can see.");
  return Error::success();
}

Expected<Bisection> Bisector::run() {
  Found.Origin.File = Read.Code.Path;
  Options.ShowProgress("building");
  Expected<std::string> Whole = Builder.build({});
  if (!Whole) {
    say("The test is not run, since " + toString(Whole.takeError()) + ".");
    return Found;
  }
  if (Error E = checkEnds(*Whole))
    return E;
  Expected<bool> IRIsWrong =
      Read.Recompile ? fails(Builder.buildPlain()) : false;
  if (!IRIsWrong)
    return IRIsWrong.takeError();
  if (Error E = *IRIsWrong ? findOptimizerPass() : findFunctions())
    return E;
  if (!*IRIsWrong)
    if (Error E = findPass())
      return E;

  const LoadedModule &Loaded = Builder.loaded();
  const LoadedFunction &F = Loaded.Functions[Suspects ? Suspects->front() : 0];
  Found.Origin = {
      Loaded.Path, Loaded.Target, Found.Functions.empty() ? "(module)" : F.Name,
      digestOf(*F.Definition), Found.Functions.empty() ? 0 : F.Line};
  return Found;
}

Expected<Bisection> bisect(const Repro &Read, const Attempt &Tried,
                           const BisectOptions &Options, TaskProgress &Progress,
                           std::vector<std::string> &Verdict) {
  if (Read.Code.Is == Source::MIR)
    return createStringError("--test needs C, C++ or IR, and this is MIR");
  ScopedOptions Set(Tried.How.Options);
  Expected<ObjectBuilder> Builder =
      ObjectBuilder::create(Read.Code, Tried.Machine, Options.Seconds);
  if (!Builder)
    return Builder.takeError();
  Progress.Reading = -1;
  return Bisector(Read, Tried.Machine, *Builder, Options, Verdict).run();
}

} // namespace regproof::triage
