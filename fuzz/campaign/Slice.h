// One run of a libFuzzer binary.

#ifndef REGPROOF_FUZZ_CAMPAIGN_SLICE_H
#define REGPROOF_FUZZ_CAMPAIGN_SLICE_H

#include "fuzz/campaign/Campaign.h"

namespace regproof::fuzz {

/// Fuzzes for \p Seconds, and saves each error as a candidate, be it one that
/// ended the binary. Run it in a child. \returns the counts.
llvm::Expected<reports::Report> fuzzSlice(const CampaignOptions &Options,
                                          Aim At, unsigned Seconds,
                                          unsigned Seed);

/// Deletes the inputs of \p At whose feedback smaller ones give too.
llvm::Error pruneCorpus(const CampaignOptions &Options, Aim At);

} // namespace regproof::fuzz

#endif
