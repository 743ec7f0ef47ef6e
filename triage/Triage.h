// Finds the first pass that goes wrong on a repro, and reduces the repro to a
// test of that pass.

#ifndef REGPROOF_TRIAGE_TRIAGE_H
#define REGPROOF_TRIAGE_TRIAGE_H

#include "harness/run/Check.h"
#include "triage/bisect/Bisect.h"

namespace regproof::triage {

struct TriageOptions {
  ReproOptions Input;
  /// The -load option of regproof's plugin, through which llc inserts passes.
  std::string PluginLoad;
  /// The folder to fill. If empty, nothing is written or reduced.
  std::string Out;
  /// For every check.
  harness::CheckOptions Base;
  /// The arguments of this command that bear on what is found.
  std::vector<std::string> Replay;
  /// For reducing.
  double Seconds = 0;
  /// If it has a command, that finds the functions to check.
  BisectOptions Test;
  /// Both are called in the worker.
  std::function<void(llvm::StringRef Explanation)> Show;
  std::function<void(const llvm::Twine &Line)> ShowProgress;
};

/// Writes the folder, and gives the report of the repro's own check. \p Options
/// must outlive the task.
harness::Task triageTask(const TriageOptions &Options);

} // namespace regproof::triage

#endif
