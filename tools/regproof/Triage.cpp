// `regproof triage`.

#include "triage/Triage.h"
#include "harness/input/LLVMOptions.h"
#include "harness/pipeline/Plugins.h"
#include "host/Scratch.h"
#include "tools/regproof/Console.h"
#include "triage/Diagnosis.h"

using namespace llvm;

namespace regproof::tool {

static ExitStatus runTriage(Arguments All);

static Command Triage("triage",
                      "Name the guilty pass of a repro, and reduce it",
                      runTriage);

static cl::list<std::string> Words(
    cl::Positional, cl::OneOrMore,
    cl::desc("<.ll, .bc, .mir, C, C++ or clang's .sh> [-- clang flags...]"),
    cl::sub(Triage), cl::cat(category()));

static cl::opt<std::string>
    Out("out", cl::Required, cl::value_desc("folder"),
        cl::desc("Write the explanation, the test and the bug report here"),
        cl::sub(Triage), cl::cat(category()));

static cl::list<std::string>
    Passes("run-pass", cl::CommaSeparated, cl::value_desc("a,b"),
           cl::desc("Run these passes on MIR, whatever the file says"),
           cl::sub(Triage), cl::cat(category()));

static cl::list<std::string> OnlyFunctions("function", cl::value_desc("name"),
                                           cl::desc("Check only this function"),
                                           cl::sub(Triage),
                                           cl::cat(category()));

static cl::opt<std::string>
    Clang("clang", cl::value_desc("program"),
          cl::desc("Compile C and C++ with this (default: the LLVM's own)"),
          cl::sub(Triage), cl::cat(category()));

static cl::opt<double>
    Seconds("seconds", cl::init(60), cl::value_desc("N"),
            cl::desc("Stop reducing after this long (default: 60)"),
            cl::sub(Triage), cl::cat(category()));

static ExitStatus runTriage(Arguments All) {
  Arguments Ours = All.take_until([](StringRef Word) { return Word == "--"; });
  if (Words.size() > 1 && Words.getPosition(1) < Ours.size())
    return fail("triage takes one repro; clang's flags go after --");
  for (StringRef Word : Words)
    if (triage::isInTheWay(Word, Out))
      return fail(Word + " would be overwritten; give --out another folder");
  if (std::error_code EC = sys::fs::create_directories(Out))
    return fail(createFileError(Out, EC));

  harness::Command Spelled{{Ours.begin(), Ours.end()}};
  triage::TriageOptions Options{
      .Input = {.Path = Words.front(),
                .Given = {machineChoice(), harness::recipeOf(Spelled)},
                .Clang = Clang,
                .ClangFlags = {Words.begin() + 1, Words.end()},
                .Loads = loadOptions()},
      .Out = Out,
      .Base = {.Judging = {.NamedPasses = harness::pluginPasses(),
                           .ProveAll = true,
                           .Illustrate = !reportPaths().empty()},
               .OnlyFunctions = OnlyFunctions,
               .Timeout = timeout()},
      .Replay = {All.begin() + 1, All.end()},
      .Seconds = Seconds};

  Console Shown;
  Shown.showProgress("checking and reducing");
  reports::Report Result = harness::runTasks(triage::triageTask(Options));
  bool IsExplained = !Result.Inputs.empty();
  Shown.addQuietly(std::move(Result));
  if (IsExplained)
    outs() << host::contentsOf(Out + "/" + triage::ExplanationName) << '\n';
  return Shown.finish();
}

} // namespace regproof::tool
