// `regproof check` and `regproof prove`.

#include "harness/run/Check.h"
#include "harness/input/LLVMOptions.h"
#include "harness/pipeline/Pipeline.h"
#include "harness/pipeline/Plugins.h"
#include "reports/Output.h"
#include "tools/regproof/Console.h"
#include "tools/regproof/Inserting.h"
#include "workflows/code/Compile.h"
#include "workflows/compare/Survey.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace regproof::tool {

static ExitStatus runCheck(ArrayRef<TypedWord> Words);
static ExitStatus runProve(ArrayRef<TypedWord> Words);
static CommandFiles files();

static ToolCommand Check("check", "Judge each function after each machine pass",
                         runCheck, files);
static ToolCommand Prove("prove", "Prove that one MIR file refines another",
                         runProve, files);
static cl::SubCommandGroup Both{&Check, &Prove};

static cl::list<std::string>
    Inputs(cl::Positional, cl::OneOrMore,
           cl::desc("<.ll, .bc, .mir, compile_commands.json or folder>..."),
           cl::sub(Check), cl::cat(category()));

static cl::list<std::string> Sides(cl::Positional, cl::OneOrMore,
                                   cl::desc("<before.mir> <after.mir>"),
                                   cl::sub(Prove), cl::cat(category()));

static cl::list<std::string>
    RunPasses("run-pass", cl::CommaSeparated, cl::value_desc("a,b"),
              cl::desc("Run and judge these passes on MIR"), cl::sub(Check),
              cl::cat(category()));

static InsertAfterOption InsertAfter(Check);

static cl::opt<bool>
    RunLines("run-lines",
             cl::desc("Run on each file what its first llc RUN line says"),
             cl::sub(Check), cl::cat(category()));

static cl::opt<std::string>
    Clang("clang", cl::value_desc("program"),
          cl::desc("Compile a database with this (default: the LLVM's own)"),
          cl::sub(Check), cl::cat(category()));

static cl::list<std::string>
    OnlySources("source", cl::value_desc("file"),
                cl::desc("Of a database, check only this; may be repeated"),
                cl::sub(Check), cl::cat(category()));

static cl::list<std::string>
    Excluded("exclude", cl::value_desc("folder"),
             cl::desc("Search no input for files in this; may be repeated"),
             cl::sub(Check), cl::cat(category()));

static cl::opt<std::string>
    Survey("survey", cl::Hidden, cl::value_desc("file"),
           cl::desc("For compare: describe the code, and judge only the input"),
           cl::sub(Check), cl::cat(category()));

static cl::opt<std::string> Output("o", cl::value_desc("file"),
                                   cl::desc("Write the resulting MIR"),
                                   cl::sub(Check), cl::cat(category()));

static cl::opt<bool>
    UseEngine("engine", cl::desc("Put the engine's passes in place of LLVM's"),
              cl::sub(Check), cl::cat(category()));

static cl::opt<bool> NoProve("no-prove", cl::desc("Check liveness only"),
                             cl::sub(Check), cl::cat(category()));

using harness::JudgeOptions;
static cl::opt<JudgeOptions::RunScope> Runs(
    "run", cl::ValueOptional, cl::desc("Run both sides of more steps"),
    cl::values(clEnumValN(JudgeOptions::RunUnknown, "", "Each that is unknown"),
               clEnumValN(JudgeOptions::RunAll, "all",
                          "Each that changes the code, of any pass")),
    cl::sub(Check), cl::cat(category()));

static cl::list<std::string> OnlyPasses("pass", cl::CommaSeparated,
                                        cl::value_desc("a,b"),
                                        cl::desc("Judge only these passes"),
                                        cl::sub(Check), cl::cat(category()));

static cl::list<std::string>
    OnlyFunctions("function", cl::value_desc("name"),
                  cl::desc("Check only this function; may be repeated"),
                  cl::sub(Both), cl::cat(category()));

static cl::opt<bool>
    DumpLiveness("dump-liveness",
                 cl::desc("Print the reference liveness after each change"),
                 cl::sub(Both), cl::cat(category()));

static cl::opt<bool> Draw(
    "draw",
    cl::desc("Put each change, with its live ranges, into the HTML report"),
    cl::sub(Both), cl::cat(category()));

static cl::opt<std::string>
    DumpQueries("dump-smt", cl::value_desc("folder"),
                cl::desc("Write each query to Z3 as SMT-LIB"), cl::sub(Both),
                cl::cat(category()));

enum class SolverUse { Needed, All };
static cl::opt<SolverUse>
    Solver("z3", cl::desc("What Z3 checks of a proof"),
           cl::values(clEnumValN(SolverUse::Needed, "needed",
                                 "Only the algebra (default)"),
                      clEnumValN(SolverUse::All, "all",
                                 "The whole certificate, as an audit")),
           cl::sub(Both), cl::cat(category()));

/// With `-o -` the MIR has standard output to itself.
static raw_ostream &diagnostics() { return Output == "-" ? errs() : outs(); }

static CommandFiles files() {
  reports::Report Unlisted;
  CommandFiles Files{workflows::findFiles(Inputs, Unlisted, Excluded)};
  append_range(Files.Inputs, Sides);
  if (!Output.empty())
    Files.Outputs.push_back(Output);
  return Files;
}

static Expected<harness::CheckOptions> checkOptions(ArrayRef<TypedWord> Words) {
  std::vector<std::string> Passes;
  transform(RunPasses, std::back_inserter(Passes), harness::localPassName);
  Expected<harness::Insertion> Inserted = InsertAfter.take(Passes);
  if (!Inserted)
    return Inserted.takeError();
  for (StringRef Word : Inserted->options())
    if (!harness::isSet(Word))
      harness::setOption(Word);
  harness::CheckOptions Options{.Machine = machineChoice(),
                                .FollowRunLines = RunLines,
                                .UseEngine = UseEngine,
                                .OnlyFunctions = OnlyFunctions,
                                .Timeout = timeout(),
                                .Output = Output};
  Options = harness::optionsFor({Passes}, std::move(Options));
  Options.Spelled = replayOptions(Words);
  JudgeOptions &Judging = Options.Judging;
  transform(OnlyPasses, std::back_inserter(Judging.OnlyPasses),
            harness::localPassName);
  append_range(Judging.NamedPasses, Judging.OnlyPasses);
  if (Check)
    append_range(Judging.NamedPasses, Inserted->Passes.empty()
                                          ? harness::pluginPasses(Passes)
                                          : Inserted->Passes);
  Judging.DemandedPasses = Judging.NamedPasses;
  Judging.Prove = !NoProve;
  Judging.Runs = Runs;
  Judging.Illustrate = !reportPaths().empty();
  Judging.DrawChanges = Draw;
  Judging.Proofs.AllToZ3 = Solver == SolverUse::All;
  Judging.Proofs.QueryDumpDir = DumpQueries;
  if (DumpLiveness)
    Judging.LivenessDump = &diagnostics();

  bool RunsList = !Passes.empty();
  // --pass may name one that is not registered, which only the run can tell.
  erase(Passes, "none");
  if (Error E = harness::checkPassNames(Passes))
    return E;
  if (RunsList && harness::isBackendLimited())
    return createStringError(
        "-run-pass cannot be combined with -start-before and its kin");
  if (RunLines && (RunsList || harness::isBackendLimited()))
    return createStringError("--run-lines takes the passes from each file, so "
                             "no others can be named");
  if (NoProve && Runs.getNumOccurrences())
    return createStringError("--run cannot be combined with --no-prove");
  if (Draw && reportPaths().empty())
    return createStringError("--draw needs --report=FILE.html");
  if (!DumpQueries.empty()) {
    std::error_code EC = sys::fs::create_directories(DumpQueries);
    if (!EC)
      EC = sys::fs::access(DumpQueries + "/", sys::fs::AccessMode::Write);
    if (EC)
      return createFileError(DumpQueries, EC);
  }
  return Options;
}

static ExitStatus runCheck(ArrayRef<TypedWord> Words) {
  Expected<harness::CheckOptions> Options = checkOptions(Words);
  if (!Options)
    return fail(Options.takeError());
  reports::Report Unlisted;
  std::vector<std::string> Files =
      workflows::findFiles(Inputs, Unlisted, Excluded);
  std::vector<workflows::CompileEntry> Entries =
      workflows::takeDatabases(Files, OnlySources, Unlisted);
  if (!Output.empty() && Files.size() + Entries.size() > 1)
    return fail("-o needs a single input");
  if (!Output.empty() && shard())
    return fail("-o cannot be combined with --shard");
  if (!Output.empty()) {
    if (Error E = reports::checkWritable(Output))
      return fail(std::move(E));
    if (Error E = reports::discardOutput(Output))
      return fail(std::move(E));
  }
  if (!Survey.empty())
    if (Error E = workflows::surveyInto(Survey, *Options))
      return fail(std::move(E));

  Console Out(diagnostics());
  Out.add(std::move(Unlisted));
  reports::Shard Mine = shard().value_or(reports::Shard());
  Out.run(harness::checkTasks(Files, *Options, jobs(), Mine));
  workflows::checkEntries(Entries, {Clang, jobs(), Mine}, *Options,
                          [&](ArrayRef<harness::Task> Some) { Out.run(Some); });
  return Out.finish();
}

static ExitStatus runProve(ArrayRef<TypedWord> Words) {
  if (Sides.size() != 2)
    return fail("prove takes two files: before and after");
  if (shard())
    return fail("prove cannot be shared out; use -j");
  Expected<harness::CheckOptions> Options = checkOptions(Words);
  if (!Options)
    return fail(Options.takeError());

  Console Out;
  Out.run(harness::proveTasks(Sides[0], Sides[1], *Options, jobs()));
  return Out.finish();
}

} // namespace regproof::tool
