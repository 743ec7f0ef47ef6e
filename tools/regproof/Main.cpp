#include "fuzz/edits/Passes.h"
#include "tools/regproof/Options.h"
#include "workflows/Installation.h"
#include "llvm/Config/llvm-config.h"
#include <unistd.h>
#include <z3.h>

using namespace llvm;
using namespace regproof;

static void printVersion(raw_ostream &OS) {
  OS << "regproof " REGPROOF_VERSION "\nLLVM " LLVM_VERSION_STRING
#ifndef NDEBUG
        " with assertions"
#endif
        "\nZ3 "
     << Z3_get_full_version() << "\nTargets "
     << join(workflows::availableTargets(), ",") << '\n';
}

/// LLVM would exit with 1, which means that an error was found.
static void dieUnusable(void *, const char *Reason, bool) {
  _exit(tool::fail(Reason));
}

static tool::ExitStatus run(tool::Arguments All) {
  bool IsParsed = cl::ParseCommandLineOptions(
      All.size(), All.data(),
      "checks that LLVM's machine passes keep liveness true and behaviour "
      "unchanged\n",
      &errs());
  const tool::ToolCommand *Chosen = tool::ToolCommand::chosen();
  std::vector<tool::TypedWord> Words =
      tool::wordsOf(All, *(Chosen ? Chosen : &cl::SubCommand::getTopLevel()));

  tool::CommandFiles Files = Chosen ? Chosen->Files() : tool::CommandFiles();
  // What could not be parsed may have been meant to name an input.
  for (const tool::TypedWord &W : Words)
    if (W.Option == "load" ||
        (!IsParsed && W.Option != "report" && W.Option != "o"))
      Files.Inputs.push_back(W.Value.str());
  if (Error E = joinErrors(tool::claimOutputs(tool::reportPaths(), Files),
                           tool::checkCommonOptions()))
    return tool::fail(std::move(E));
  if (!IsParsed)
    return tool::Unusable;
  if (!Chosen)
    return tool::fail("no command given; see 'regproof --help'");
  return Chosen->Run(Words);
}

// InitLLVM is left out on purpose: its handlers would print a stack dump for
// each crash in a worker, and those are findings.
int main(int Count, const char **Given) {
  install_fatal_error_handler(dieUnusable);
  harness::initializeLLVM();
  fuzz::registerEditPasses();
  cl::HideUnrelatedOptions(tool::category());
  cl::SetVersionPrinter(printVersion);

  // A replay must hold what a response file said, and not its name.
  BumpPtrAllocator Storage;
  SmallVector<const char *> All(Given, Given + Count);
  if (Error E = cl::ExpansionContext(Storage, cl::TokenizeGNUCommandLine)
                    .expandResponseFiles(All))
    return tool::fail(std::move(E));
  return run(All);
}
