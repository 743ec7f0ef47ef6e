// Shrinks a function while it stays valid and shows the same error.
//
// Each step is tried in a forked worker, on its own copy of the function. One
// that succeeds is printed, read back and checked again before it is kept, so
// the result shows the error from its text, as it will for llc.

#ifndef REGPROOF_TRIAGE_REDUCE_REDUCER_H
#define REGPROOF_TRIAGE_REDUCE_REDUCER_H

#include "harness/input/Source.h"
#include "harness/run/Check.h"
#include "triage/edit/Traits.h"
#include <chrono>

namespace regproof::triage {

struct Reduced {
  /// With one function.
  harness::Source Input;
  reports::Finding Shows;
  unsigned Instructions = 0;
  /// None for IR.
  Traits Has;
  /// Whether it moves undefined values about, and does not merely read some.
  bool CopiesUndefined = false;
  /// Whether llc fails on it, or was not expected to. A use of freed memory can
  /// crash a worker and spare llc.
  bool IsSteady = true;
};

/// None if the input was not valid, or was not checked to its end.
std::optional<reports::Finding> firstErrorOfPass(const reports::Report &R);

/// The first error that the passes of \p Options make in \p From, or none if
/// they make none or \p From is not valid.
std::optional<reports::Finding>
firstError(const harness::Source &From, const harness::CheckOptions &Options);

/// Whether stock llc fails on \p F, given -verify-machineinstrs.
bool stopsLlc(const reports::Finding &F);

/// Keeps the first function of \p From that has an error. Stops early after \p
/// Limit.
/// Only a step whose result \p Accepts is kept. A miscompile gains no undefined
/// value, and with \p KeepsDefined no other error does.
/// \returns nothing if \p From shows no error.
std::optional<Reduced>
reduce(const harness::Source &From, const harness::CheckOptions &Options,
       std::chrono::duration<double> Limit,
       llvm::function_ref<bool(const harness::Source &)> Accepts,
       bool KeepsDefined);

} // namespace regproof::triage

#endif
