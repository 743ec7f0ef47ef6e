// Fuzz inputs made from real functions.

#ifndef REGPROOF_FUZZ_CAMPAIGN_SEEDS_H
#define REGPROOF_FUZZ_CAMPAIGN_SEEDS_H

#include "fuzz/causes/Folder.h"
#include "harness/workers/Pool.h"

namespace regproof::fuzz {

/// A task that adds to the seeds of \p Out the functions of the file at \p
/// Path, as they are when they reach the coalescer, and small ones also as IR.
/// It passes over those for another target, and those that cannot be made
/// valid.
harness::Task seedTask(const std::string &Path, const Folder &Out);

} // namespace regproof::fuzz

#endif
