#include "fuzz/edits/Passes.h"
#include "tools/regproof/Options.h"
#include "llvm/Config/llvm-config.h"
#include <z3.h>

using namespace llvm;
using namespace regproof;

static void printVersion(raw_ostream &OS) {
  OS << "regproof " REGPROOF_VERSION "\nLLVM " LLVM_VERSION_STRING "\nZ3 "
     << Z3_get_full_version() << '\n';
}

// InitLLVM is left out on purpose: its handlers would print a stack dump for
// each crash in a worker, and those are findings.
int main(int Count, const char **Words) {
  harness::initializeLLVM();
  fuzz::registerEditPasses();
  cl::HideUnrelatedOptions(tool::category());
  cl::SetVersionPrinter(printVersion);
  if (!cl::ParseCommandLineOptions(
          Count, Words,
          "checks that LLVM's machine passes keep liveness true and behaviour "
          "unchanged\n",
          &errs()))
    return tool::Unusable;

  const tool::Command *Chosen = tool::Command::chosen();
  if (!Chosen)
    return tool::fail("no command given; see 'regproof --help'");
  if (Error E = tool::checkCommonOptions())
    return tool::fail(std::move(E));
  return Chosen->Run({Words, size_t(Count)});
}
