// Has the functions of one loaded input checked in a worker, and starts another
// where one dies, so that a bad function costs one finding and not the run.

#ifndef REGPROOF_HARNESS_WORKERS_SUPERVISOR_H
#define REGPROOF_HARNESS_WORKERS_SUPERVISOR_H

#include "harness/judge/Options.h"
#include "harness/judge/Record.h"
#include "harness/workers/Channel.h"
#include "llvm/Support/Error.h"

namespace regproof::harness {

/// What one worker is to do.
struct Share {
  /// Indexes of functions, sorted.
  std::vector<unsigned> Functions;
  /// Whether a worker has died on this input already. The functions left out
  /// must then be kept from all passes.
  bool AfterDeath = false;
  /// See JudgeOptions::ProofsFail.
  std::string ProofsFail;
  /// See JudgeOptions::DrawBefore.
  std::string DrawBefore;
  /// See JudgeOptions::KeptPasses.
  std::vector<std::string> KeptPasses;
};

struct Batch {
  /// By function index.
  std::vector<FunctionOrigin> Functions;
  /// Runs in the worker. It calls Channel::finish for each function.
  std::function<llvm::Error(const Share &, Channel &)> Work;
  /// Whether a pass counts as unproved when it dies.
  std::function<bool(llvm::StringRef Pass)> Proves;
  /// Whether a pass that dies is run again, to draw what it was given.
  bool Illustrate = false;
};

/// \p Timeout is in seconds of CPU time, for one function. LLVM has that long,
/// and so has regproof's own judging. \p Finished counts the functions that are
/// done.
reports::Report supervise(const Batch &All, std::vector<unsigned> Functions,
                          double Timeout, std::atomic<unsigned> &Finished);

} // namespace regproof::harness

#endif
