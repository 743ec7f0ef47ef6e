// Drives the libFuzzer binaries in short slices, and between them reduces what
// they have found. A slice that dies costs only its remaining seconds.

#ifndef REGPROOF_FUZZ_CAMPAIGN_CAMPAIGN_H
#define REGPROOF_FUZZ_CAMPAIGN_CAMPAIGN_H

#include "fuzz/causes/Replay.h"

namespace regproof::fuzz {

struct CampaignOptions {
  Folder Out;
  /// Where the libFuzzer binaries are.
  std::string Programs;
  /// They share the time, and one that is listed twice gets twice as much.
  std::vector<Aim> Aims;
  bool EngineOnly = false;
  /// The user's own, in place of those of the aims.
  std::vector<std::string> Passes;
  /// Files whose functions join the corpus.
  std::vector<std::string> Seeds;

  double Seconds = 0;
  /// If not 0, each aim gets this many cases, whatever time that takes.
  unsigned Runs = 0;
  unsigned Seed = 0;
  unsigned Jobs = 1;
  /// Afterwards, drop the inputs that add nothing to the corpus.
  bool Prune = false;

  CauseOptions Causes;
  std::function<void(uint64_t Cases, size_t Bugs)> OnProgress;
};

/// The report has one finding for each bug in the folder that still shows,
/// whether this run or an earlier one found it.
llvm::Expected<reports::Report> runCampaign(const CampaignOptions &Options);

} // namespace regproof::fuzz

#endif
