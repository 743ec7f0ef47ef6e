// Groups errors by cause: their kind, their pass, what went wrong, and the
// shape that is left of the function once it is reduced.

#ifndef REGPROOF_FUZZ_CAMPAIGN_CAUSES_H
#define REGPROOF_FUZZ_CAMPAIGN_CAUSES_H

#include "fuzz/campaign/Folder.h"
#include "harness/run/Check.h"

namespace regproof::fuzz {

struct CauseOptions {
  /// For every check; its Spelled options go into each replay.
  harness::CheckOptions Base;
  /// llc's -load options for the user's passes, and for the engine's.
  std::vector<std::string> Loads;
  std::string EngineLoad;
};

/// Reduces the candidate at \p Path and files it under its cause, unless that
/// has a reproducer already. Run it in a child: it calls into LLVM.
/// \returns the problems, if regproof itself fails on the candidate.
llvm::Expected<reports::Report> fileCandidate(llvm::StringRef Path,
                                              const Folder &Out,
                                              const CauseOptions &Options);

/// A task that checks the reproducer at \p Path as its RUN line says, and gives
/// its first error, if it still has one.
harness::Task replayTask(const std::string &Path, const CauseOptions &Options);

} // namespace regproof::fuzz

#endif
