// Reports in files, whose extension names their format.

#ifndef REGPROOF_REPORTS_FORMATS_H
#define REGPROOF_REPORTS_FORMATS_H

#include "reports/Report.h"
#include "llvm/Support/Error.h"

namespace regproof::reports {

/// Fails if writeReport could not write \p Path, so that a long run need not
/// find that out at its end.
llvm::Error checkReportPath(llvm::StringRef Path);

/// Removes the report at \p Path, if any. Fails on a file that is no report.
llvm::Error discardReport(llvm::StringRef Path);

llvm::Error writeReport(const Report &R, llvm::StringRef Path);

llvm::Expected<Report> readReport(llvm::StringRef Path);

} // namespace regproof::reports

#endif
