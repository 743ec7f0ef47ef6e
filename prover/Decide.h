// Decides whether one program refines another: whether, for all inputs and any
// number of iterations, After has the same events as Before, on every bit that
// Before defines. The search proposes a certificate, and the checker decides.

#ifndef REGPROOF_PROVER_DECIDE_H
#define REGPROOF_PROVER_DECIDE_H

#include "prover/Verdict.h"
#include "prover/model/Flow.h"

namespace regproof::prover {

struct ProverOptions {
  /// A proof also needs Z3 to accept the certificate's conditions.
  bool Audit = false;
  /// Whether to look for a counterexample when the proof fails.
  bool Refute = true;
  /// Whether that may take seconds.
  bool IsThorough = true;
  /// Queries are written to files that start with this, unless it is empty.
  std::string DumpPrefix;
  MemoryWindow Window;
  /// If set, gets both programs and the certificate as text.
  llvm::raw_ostream *Log = nullptr;
};

/// Both programs must be for one target.
Verdict prove(Flow &Before, Flow &After, const ProverOptions &Options);

/// Inputs that take \p Code to \p Block, with their accesses in \p Window if
/// they can be.
std::optional<Counterexample> findInputs(Flow &Code, BlockId Block,
                                         MemoryWindow Window);

} // namespace regproof::prover

#endif
