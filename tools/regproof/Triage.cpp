// `regproof triage`.

#include "triage/Triage.h"
#include "harness/input/LLVMOptions.h"
#include "harness/pipeline/Pipeline.h"
#include "harness/pipeline/Plugins.h"
#include "tools/regproof/Console.h"
#include "tools/regproof/Inserting.h"
#include "triage/OutFolder.h"

using namespace llvm;

namespace regproof::tool {

static ExitStatus runTriage(ArrayRef<TypedWord> Words);
static CommandFiles files();

static ToolCommand Triage("triage",
                          "Name the guilty pass of a repro, and reduce it",
                          runTriage, files);

static cl::list<std::string> Positionals(
    cl::Positional, cl::OneOrMore,
    cl::desc("<.ll, .bc, .mir, C, C++ or clang's .sh> [-- clang flags...]"),
    cl::sub(Triage), cl::cat(category()));

static cl::opt<std::string>
    Out("out", cl::value_desc("folder"),
        cl::desc("Write the explanation, the test and the bug report here"),
        cl::sub(Triage), cl::cat(category()));

static cl::list<std::string>
    Passes("run-pass", cl::CommaSeparated, cl::value_desc("a,b"),
           cl::desc("Run these passes on MIR, whatever the file says"),
           cl::sub(Triage), cl::cat(category()));

static InsertAfterOption InsertAfter(Triage);

static cl::list<std::string> OnlyFunctions("function", cl::value_desc("name"),
                                           cl::desc("Check only this function"),
                                           cl::sub(Triage),
                                           cl::cat(category()));

static cl::opt<std::string>
    Clang("clang", cl::value_desc("program"),
          cl::desc("Compile C and C++ with this (default: the LLVM's own)"),
          cl::sub(Triage), cl::cat(category()));

static cl::opt<std::string>
    Test("test", cl::value_desc("command"),
         cl::desc("Bisect with this shell command, which gets the built "
                  "program as $1 and exits with 0 if it behaves"),
         cl::sub(Triage), cl::cat(category()));

static cl::opt<bool>
    WantsObject("object",
                cl::desc("Give --test an object file, even if there is a main"),
                cl::sub(Triage), cl::cat(category()));

static cl::opt<double>
    Seconds("seconds", cl::init(60), cl::value_desc("N"),
            cl::desc("Stop reducing after this long (default: 60)"),
            cl::sub(Triage), cl::cat(category()));

static CommandFiles files() {
  return {Positionals, Out.empty() ? std::vector<std::string>()
                                   : triage::diagnosisPaths(Out)};
}

/// Without --out, so that it writes nothing.
static std::vector<std::string> replayCommand(ArrayRef<TypedWord> Words) {
  std::vector<std::string> Replay{"triage"};
  append_range(Replay, replayOptions(Words));
  Replay.push_back(harness::pathArgument(Positionals.front()));
  if (Positionals.size() > 1)
    Replay.emplace_back("--");
  append_range(Replay, drop_begin(Positionals));
  return Replay;
}

static ExitStatus runTriage(ArrayRef<TypedWord> Words) {
  if (count_if(Words, [](const TypedWord &W) {
        return W.Option.empty() && !W.FollowsDashes;
      }) > 1)
    return fail("triage takes one repro; clang's flags go after --");
  if (shard())
    return fail("triage cannot be shared out");
  if (Test.getNumOccurrences() && StringRef(Test).trim().empty())
    return fail("--test needs a command");
  if (WantsObject && Test.empty())
    return fail("--object is for --test");
  if (!Test.empty() && (harness::isBackendLimited() ||
                        (!Passes.empty() && !InsertAfter.isGiven())))
    return fail("--test needs the whole backend, so it takes no -run-pass, "
                "-start-before or the like");

  Console Shown;
  auto ShowProgress = [&](const Twine &Line) { Shown.showProgress(Line); };
  harness::Recipe Given = harness::trustedRecipeOf({replayOptions(Words)});
  triage::TriageOptions Options{
      .Input = {.Path = Positionals.front(),
                .Given = {machineChoice(), Given},
                .Clang = Clang,
                .ClangFlags = {Positionals.begin() + 1, Positionals.end()},
                .Loads = loadOptions()},
      .PluginLoad = "-load=" + installedPath("lib/regproof-plugin.so"),
      .Out = Out,
      .Base = {.Judging = {.ProveAll = true,
                           .Illustrate = !reportPaths().empty()},
               .OnlyFunctions = OnlyFunctions,
               .Timeout = timeout()},
      .Replay = replayCommand(Words),
      .Seconds = Seconds,
      .Test = {.Command = Test,
               .WantsObject = WantsObject,
               .Clang = Clang,
               .Functions = OnlyFunctions,
               .Seconds = timeout(),
               .ShowProgress = ShowProgress},
      .Show = [&](StringRef Explanation) { Shown.say(Explanation); },
      .ShowProgress = ShowProgress};
  triage::adoptClangFlags(Options.Input);
  harness::Recipe &How = Options.Input.Given.How;
  Expected<harness::Insertion> Inserted = InsertAfter.take(How.Passes);
  if (!Inserted)
    return fail(Inserted.takeError());
  erase_if(How.Options, harness::isInsertionOption);
  append_range(How.Options, Inserted->options());
  Options.Base.Judging.NamedPasses = Inserted->Passes.empty()
                                         ? harness::pluginPasses(How.Passes)
                                         : Inserted->Passes;

  if (!Out.empty())
    if (Error E = triage::clearFolder(Out))
      return fail(std::move(E));
  Shown.showProgress("reading");
  Shown.addQuietly(harness::runTasks(triage::triageTask(Options)));
  return Shown.finish();
}

} // namespace regproof::tool
