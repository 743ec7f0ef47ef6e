// Judges steps by running both sides, with no proof first. On a large function
// Z3 can take minutes to find what one run shows.

#ifndef REGPROOF_TRIAGE_REDUCE_BYRUNS_H
#define REGPROOF_TRIAGE_REDUCE_BYRUNS_H

#include "harness/run/Check.h"

namespace regproof::triage {

/// \p Options, so changed that checkAsAsked runs each step of the named passes
/// and proves nothing. \p IsThorough is that of harness::tryOut.
harness::CheckOptions byRuns(harness::CheckOptions Options, bool IsThorough);

/// As harness::checkLoaded, but it also takes options from byRuns. With those,
/// it ends with the first function whose sides differ.
reports::Report checkAsAsked(harness::LoadedModule &Loaded,
                             const harness::CheckOptions &Options,
                             llvm::function_ref<void()> Edit = {});

/// Whether no proof stands behind the error \p F, but only runs.
inline bool isSeenOnlyByRuns(const reports::Finding &F) {
  return F.Rule == "runs-differ";
}

} // namespace regproof::triage

#endif
