// One run of a libFuzzer binary.

#ifndef REGPROOF_FUZZ_CAMPAIGN_SLICE_H
#define REGPROOF_FUZZ_CAMPAIGN_SLICE_H

#include "fuzz/campaign/Campaign.h"
#include "fuzz/campaign/Timetable.h"

namespace regproof::fuzz {

/// Fuzzes as \p Order says, away from the bugs that are \p Open, and saves each
/// error as a candidate, be it one that ended the binary. Some of the steps
/// that had no proof are then run. Run it in a child. \returns the counts.
llvm::Expected<reports::Report> fuzzSlice(const CampaignOptions &Options,
                                          const SliceOrder &Order,
                                          llvm::ArrayRef<FiledBug> Open,
                                          unsigned Seed);

/// Deletes the inputs of \p At whose feedback smaller ones give too.
llvm::Error pruneCorpus(const CampaignOptions &Options, Aim At);

} // namespace regproof::fuzz

#endif
