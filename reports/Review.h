// Judges stored runs by what was seen before.

#ifndef REGPROOF_REPORTS_REVIEW_H
#define REGPROOF_REPORTS_REVIEW_H

#include "reports/Report.h"
#include "llvm/Support/Error.h"

namespace regproof::reports {

/// The options of `regproof report`. An empty path is not given.
struct ReviewOptions {
  std::vector<std::string> Runs, Baselines;
  std::string KnownPath, HistoryPath;
  bool UpgradeKnown = false;
  bool Record = false;
  std::optional<Shard> Only;
};

/// Merges the runs, and compares them with all else that \p Options name.
llvm::Expected<Report> review(const ReviewOptions &Options);

} // namespace regproof::reports

#endif
