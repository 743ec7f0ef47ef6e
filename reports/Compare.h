// Sets a run against an earlier one, and against the faults that people know.

#ifndef REGPROOF_REPORTS_COMPARE_H
#define REGPROOF_REPORTS_COMPARE_H

#include "reports/Report.h"
#include "llvm/Support/Error.h"

namespace regproof::reports {

/// Reasons by fingerprint.
using KnownFaults = std::map<std::string, std::string>;

/// Each line is a fingerprint and its reason, blank, or a `#` comment.
llvm::Expected<KnownFaults> readKnownFaults(llvm::StringRef Path);

/// Marks the known findings of \p Now, and gives it its Comparison. A finding
/// that \p Earlier has too is known only if \p EarlierExcuses; a nightly run
/// goes on failing until someone has looked at the fault.
void compare(Report &Now, const Report &Earlier, bool EarlierExcuses,
             const KnownFaults &Known);

} // namespace regproof::reports

#endif
