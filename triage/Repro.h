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

/// May parse the code, so run it in a worker.
llvm::Expected<Repro> readRepro(const ReproOptions &Options);

} // namespace regproof::triage

#endif
