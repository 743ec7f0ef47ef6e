// Turns a function and what is claimed of it into a drawing for the report.

#ifndef REGPROOF_HARNESS_DRAW_DRAW_H
#define REGPROOF_HARNESS_DRAW_DRAW_H

#include "oracle/liveness/Reference.h"
#include "reports/Finding.h"

namespace regproof::harness {

/// All but After may be null.
struct Scene {
  const oracle::Snapshot *Before;
  oracle::Reference &After;
  const oracle::IntervalClaim *LLVM = nullptr;
  const oracle::IntervalClaim *Engine = nullptr;
};

/// The whole function.
reports::Drawing drawFunction(const Scene &What);

/// The lines around \p About and its witness, and the registers that they name.
/// A small function with an error is drawn whole.
reports::Drawing drawFinding(const Scene &What, const reports::Finding &About);

} // namespace regproof::harness

#endif
