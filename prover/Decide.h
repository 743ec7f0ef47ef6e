// Decides whether one program refines another: whether, for all inputs and any
// number of iterations, After has the same events as Before, on every bit that
// Before defines.
//
// It cannot prove a change of the control-flow graph beyond split edges and
// inverted branches, an event that moved to another segment, or the equality of
// two different uninterpreted instructions.

#ifndef REGPROOF_PROVER_DECIDE_H
#define REGPROOF_PROVER_DECIDE_H

#include "prover/Verdict.h"
#include "prover/model/Flow.h"

namespace regproof::prover {

struct ProverOptions {
  /// Has Z3 check the steps that the rules settle alone, too.
  bool Audit = false;
  /// Whether to look for a counterexample when the proof fails.
  bool Refute = true;
  /// Queries are written to files that start with this, unless it is empty.
  std::string DumpPrefix;
  MemoryWindow Window;
};

/// Both programs must be for one target.
Verdict prove(Flow &Before, Flow &After, const ProverOptions &Options);

} // namespace regproof::prover

#endif
