// Puts the reports of several runs, or of the shards of one, together.

#ifndef REGPROOF_REPORTS_MERGE_H
#define REGPROOF_REPORTS_MERGE_H

#include "reports/Report.h"
#include "llvm/Support/Error.h"

namespace regproof::reports {

/// A run that checked nothing, a shard that is missing and a request that no
/// run met each add a problem. With \p Only the runs are the parts of that one
/// shard.
llvm::Expected<Report> mergeRuns(llvm::ArrayRef<std::string> Paths,
                                 std::optional<Shard> Only);

} // namespace regproof::reports

#endif
