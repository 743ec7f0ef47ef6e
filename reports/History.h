// A folder of past runs: one JSON report each, named so that they sort by time.

#ifndef REGPROOF_REPORTS_HISTORY_H
#define REGPROOF_REPORTS_HISTORY_H

#include "reports/Report.h"
#include "llvm/Support/Error.h"

namespace regproof::reports {

struct History {
  /// Oldest first.
  std::vector<PastRun> Runs;
  /// Empty if there is none.
  Report Last;
};

/// Oldest first. A folder that does not exist holds no run.
llvm::Expected<std::vector<std::string>> historyFiles(llvm::StringRef Folder);

llvm::Expected<History> readHistory(llvm::StringRef Folder);

/// \p R as a point of a trend.
PastRun summarize(const Report &R, llvm::StringRef Name);

/// Adds the counts and errors of \p R, whole or not at all.
llvm::Error addToHistory(llvm::StringRef Folder, const Report &R);

} // namespace regproof::reports

#endif
