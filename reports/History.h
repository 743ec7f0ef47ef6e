// A folder of past runs: one JSON report each, named so that they sort by time.

#ifndef REGPROOF_REPORTS_HISTORY_H
#define REGPROOF_REPORTS_HISTORY_H

#include "reports/Report.h"
#include "llvm/Support/Error.h"

namespace regproof::reports {

/// The name of the present run, in the trend and in Finding::FirstSeen.
constexpr llvm::StringLiteral ThisRun = "this run";

/// The day of the earlier run that first had \p F; empty if none had it.
llvm::StringRef openSince(const Finding &F);

struct History {
  /// Oldest first.
  std::vector<PastRun> Runs;
  /// The counts of the last run, and every error that no run has found fixed.
  Report Last;
};

/// Oldest first. A folder that does not exist holds no run.
llvm::Expected<std::vector<std::string>> historyFiles(llvm::StringRef Folder);

llvm::Expected<History> readHistory(llvm::StringRef Folder);

/// Gives \p Now its trend, and each of its errors its first run.
void setAgainstHistory(Report &Now, const History &Past);

/// Adds the counts, errors and fixes of \p R, whole or not at all.
llvm::Error addToHistory(llvm::StringRef Folder, const Report &R);

} // namespace regproof::reports

#endif
