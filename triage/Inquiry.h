// Follows up one error: blames its pass, asks the engine, and reduces.

#ifndef REGPROOF_TRIAGE_INQUIRY_H
#define REGPROOF_TRIAGE_INQUIRY_H

#include "triage/Diagnosis.h"
#include "triage/Triage.h"

namespace regproof::triage {

/// The error is the first of the findings of \p Out. \p Run is for one that no
/// judge sees: see isolate.
llvm::Error inquire(const TriageOptions &Options, const harness::Source &Code,
                    const Attempt &Tried, unsigned Run, Diagnosis &Out);

} // namespace regproof::triage

#endif
