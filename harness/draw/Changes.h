// Picks, of all that a pass changed, the few lines that explain a finding.

#ifndef REGPROOF_HARNESS_DRAW_CHANGES_H
#define REGPROOF_HARNESS_DRAW_CHANGES_H

#include "harness/draw/Step.h"

namespace regproof::harness {

/// Sets the Changes and ChangedLines of \p F, whose excerpts must be of
/// \p Step's listings. The choice is a hint, and no part of the verdict.
void addChanges(const StepDiff &Step, reports::Finding &F);

} // namespace regproof::harness

#endif
