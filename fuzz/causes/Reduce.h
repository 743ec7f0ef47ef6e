// Reduces a candidate, and files it under its bug.

#ifndef REGPROOF_FUZZ_CAUSES_REDUCE_H
#define REGPROOF_FUZZ_CAUSES_REDUCE_H

#include "fuzz/causes/Replay.h"

namespace regproof::fuzz {

/// The candidate at \p Path becomes a variant of one of the bugs that are
/// \p Open, or a new bug, or only a symptom of one. Reducing stops after about
/// \p Seconds. Run it in a child, and only one at a time.
/// \returns what replayBug does, if the bug has gained a test; or the problems,
/// if regproof itself fails on the candidate.
llvm::Expected<reports::Report> fileCandidate(llvm::StringRef Path,
                                              const Folder &Out,
                                              llvm::ArrayRef<FiledBug> Open,
                                              const CauseOptions &Options,
                                              double Seconds);

} // namespace regproof::fuzz

#endif
