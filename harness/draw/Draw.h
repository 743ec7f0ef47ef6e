// Turns a step and what is claimed of its result into a drawing for the report.

#ifndef REGPROOF_HARNESS_DRAW_DRAW_H
#define REGPROOF_HARNESS_DRAW_DRAW_H

#include "harness/draw/Destinies.h"
#include "harness/draw/Tracks.h"

namespace regproof::harness {

struct Scene {
  const StepDiff &Step;
  Opinions Live;
  /// Each may be null. The second is the fault whose place is to be marked.
  const llvm::VirtRegMap *Assignment = nullptr;
  const oracle::Fault *Broken = nullptr;
};

/// Both sides whole, with every register.
reports::Drawing drawWhole(const Scene &What);

/// The lines within \p Reach of those that \p About points at, and the
/// registers that the latter name.
reports::Drawing drawAround(const Scene &What, const reports::Finding &About,
                            unsigned Reach);

} // namespace regproof::harness

#endif
