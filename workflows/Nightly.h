// Checks, fuzzes for the time that is left, and compares with the nights
// before.

#ifndef REGPROOF_WORKFLOWS_NIGHTLY_H
#define REGPROOF_WORKFLOWS_NIGHTLY_H

#include "reports/Report.h"
#include "workflows/Installation.h"

namespace regproof::workflows {

struct NightlyOptions {
  Installation Own;
  /// The user's files and folders. Without any, the corpus is checked.
  std::vector<std::string> Inputs;
  std::optional<RealCodeChoice> RealCode;
  /// To fuzz; those of the code that was checked, if empty.
  std::vector<std::string> Targets;
  /// Nothing is fuzzed if this is 0.
  double Seconds = 0;
  std::string State, Out;
  std::string KnownPath;
  bool UpgradeKnown = false;
  reports::Shard Mine;
  /// The user's options, for each of the two commands.
  std::vector<std::string> ForCheck, ForFuzz;
};

/// Where in \p Out the report of \p Mine waits to be judged.
std::string sharePath(llvm::StringRef Out, reports::Shard Mine);

/// Makes the folders. Refuses a state that a later regproof wrote, and a known
/// list that the end of the run could not read.
llvm::Error openState(const NightlyOptions &Options);

/// Does one shard's work, and writes it to its sharePath. \p IsSharded says
/// whether others may be at work in the same state.
llvm::Expected<reports::Report> runShare(const NightlyOptions &Options,
                                         bool IsSharded);

/// The reports that shards have left in \p Out.
std::vector<std::string> waitingShares(llvm::StringRef Out);

/// Merges \p Shares, and adds them to the history if they are complete.
llvm::Expected<reports::Report> judgeShares(llvm::ArrayRef<std::string> Shares,
                                            const NightlyOptions &Options);

} // namespace regproof::workflows

#endif
