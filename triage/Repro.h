// Reads what people attach to a bug report.

#ifndef REGPROOF_TRIAGE_REPRO_H
#define REGPROOF_TRIAGE_REPRO_H

#include "harness/input/Machine.h"
#include "harness/input/Recipe.h"
#include "harness/input/Source.h"

namespace regproof::triage {

/// One way to run the backend on a repro.
struct Attempt {
  harness::MachineChoice Machine;
  harness::Recipe How;
};

struct Repro {
  /// IR or MIR.
  harness::Source Code;
  /// In the order in which to try them. Never empty.
  std::vector<Attempt> Attempts;
  /// Sentences on what the file or the user asked for, and will not happen.
  std::vector<std::string> Caveats;
  /// For C and C++: has clang make the IR again, with more flags.
  std::function<llvm::Expected<harness::Source>(
      llvm::ArrayRef<std::string> Flags, std::string *Messages)>
      Recompile;
  /// The user's own flags for clang's driver.
  std::vector<std::string> LinkFlags;
};

struct ReproOptions {
  std::string Path;
  /// What the user gave, which overrides what the file says.
  Attempt Given;
  /// For C and C++.
  std::string Clang;
  std::vector<std::string> ClangFlags;
  /// The -load options of the user's plugins, whose own options a file may
  /// name.
  std::vector<std::string> Loads;
};

/// The backend runs here and not in clang. So this loads the plugins that the
/// user's clang flags name, adds them to the Loads, and sets their -mllvm
/// options, as if all had been given to regproof.
void adoptClangFlags(ReproOptions &Options);

/// May parse the code, so run it in a worker.
llvm::Expected<Repro> readRepro(const ReproOptions &Options);

} // namespace regproof::triage

#endif
