// A bug in a pass that all targets share is found by the campaign of each.

#ifndef REGPROOF_REPORTS_BUGS_H
#define REGPROOF_REPORTS_BUGS_H

#include "reports/Known.h"

namespace regproof::reports {

/// Leaves one finding for each Finding::Bug, with the tests of the others as
/// its variants. Of those with the highest rank, it keeps one that is \p Known
/// or else one that \p Earlier has, so that no further target makes a bug new.
void keepOneFindingPerBug(Report &Now, const KnownFaults &Known,
                          const Report &Earlier);

} // namespace regproof::reports

#endif
