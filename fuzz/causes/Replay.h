// Turns a bug of the folder into its one finding.

#ifndef REGPROOF_FUZZ_CAUSES_REPLAY_H
#define REGPROOF_FUZZ_CAUSES_REPLAY_H

#include "fuzz/causes/Bug.h"

namespace regproof::fuzz {

struct CauseOptions {
  /// For every check; its Spelled options go into each replay.
  harness::CheckOptions Base;
  /// llc's -load options for the user's passes, and for the engine's.
  std::vector<std::string> Loads;
  std::string EngineLoad;

  std::vector<std::string> loadsFor(const harness::Recipe &How) const;
};

/// The finding is that of the test of \p Bug which ranks highest among those
/// that still show an error, if any does. Writes its bug report, if that is
/// missing. Run it in a child.
llvm::Expected<reports::Report> replayBug(const FiledBug &Bug,
                                          const targets::Dialect &Target,
                                          const CauseOptions &Options);

} // namespace regproof::fuzz

#endif
