// Finds, with a test of the user's, the functions and the pass by which a
// program comes to misbehave.

#ifndef REGPROOF_TRIAGE_BISECT_BISECT_H
#define REGPROOF_TRIAGE_BISECT_BISECT_H

#include "harness/judge/Record.h"
#include "harness/workers/Pool.h"
#include "triage/Repro.h"

namespace regproof::triage {

struct BisectOptions {
  /// For the shell. It comes from the command line, and never from a file.
  std::string Command;
  /// Whether it gets an object file even if the repro defines `main`.
  bool WantsObject = false;
  /// The program that links.
  std::string Clang;
  /// If any, the only ones to suspect.
  std::vector<std::string> Functions;
  /// For one build, and for one run of the test.
  double Seconds = 0;
  std::function<void(const llvm::Twine &Line)> ShowProgress;
};

struct Bisection {
  enum Area {
    /// The backend cannot build the program, so the test has no say.
    NoBuild,
    MiddleEnd,
    /// In one of the passes that cannot be switched off.
    Indispensable,
    /// In instruction selection, or an IR pass of the backend before it.
    Selection,
    MachinePass,
  } Is = NoBuild;

  /// The test fails only if all of these are optimized. Empty if they could not
  /// be told from the others.
  std::vector<std::string> Functions;
  /// The first of them, or else of the module.
  harness::FunctionOrigin Origin;
  /// For the last two areas: the backend's passes, as far as the guilty one.
  std::vector<std::string> Passes;
};

/// Adds to \p Verdict what it finds out. Fails if the test can name nothing, as
/// when it passes, is flaky, or fails at -O0 too. Run it in a worker.
llvm::Expected<Bisection> bisect(const Repro &Read, const Attempt &Tried,
                                 const BisectOptions &Options,
                                 harness::TaskProgress &Progress,
                                 std::vector<std::string> &Verdict);

} // namespace regproof::triage

#endif
