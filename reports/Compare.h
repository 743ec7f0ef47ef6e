// Sets a run against an earlier one, and against the faults that people know.

#ifndef REGPROOF_REPORTS_COMPARE_H
#define REGPROOF_REPORTS_COMPARE_H

#include "reports/Known.h"

namespace regproof::reports {

/// Marks the known findings of \p Now, and gives it its Comparison. A finding
/// that \p Earlier has too is known only if \p EarlierExcuses; a nightly run
/// goes on failing until someone has looked at the fault. An error is fixed
/// only if its function has gone through its pass again, and the pass was
/// right.
void compare(Report &Now, const Report &Earlier, bool EarlierExcuses,
             const KnownFaults &Known);

/// If \p Now calls a pass \p To that \p Earlier calls \p From, gives it that
/// name in the findings and rates of \p Earlier.
void followRenaming(Report &Earlier, const Report &Now, const std::string &From,
                    const std::string &To);

/// How many errors of \p Now are not in \p Earlier.
size_t countNewErrors(const Report &Now, const Report &Earlier);

/// Gives each error of \p Now the FirstSeen of the same fault in \p Earlier, or
/// else \p Name unless it has one. \returns the errors that only \p Earlier
/// has.
std::vector<Finding> dateErrors(Report &Now, const Report &Earlier,
                                llvm::StringRef Name);

/// \p Figures as sentences, a line each.
std::vector<std::string> describe(const PatchFigures &Figures);

} // namespace regproof::reports

#endif
