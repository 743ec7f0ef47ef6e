// The list of faults that people have looked at and accept.

#ifndef REGPROOF_REPORTS_KNOWN_H
#define REGPROOF_REPORTS_KNOWN_H

#include "reports/Report.h"
#include "llvm/Support/Error.h"

namespace regproof::reports {

/// Reasons by fingerprint.
using KnownFaults = std::map<std::string, std::string>;

/// Each line is a fingerprint and its reason, blank, or a `#` comment. A coarse
/// fingerprint stands for the one error of \p Now that has it, which gets \p
/// Now a remark, and is refused if there are several.
llvm::Expected<KnownFaults> readKnownFaults(llvm::StringRef Path, Report &Now);

/// Replaces each coarse fingerprint in the list by those of the errors of
/// \p Now that have it, a line each. \returns how many were replaced.
llvm::Expected<unsigned> upgradeKnownFaults(llvm::StringRef Path,
                                            const Report &Now);

} // namespace regproof::reports

#endif
