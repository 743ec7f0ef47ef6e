// Shrinks a generated case with each step judged in one process, which is some
// twenty times faster than a worker for each.

#ifndef REGPROOF_FUZZ_CAUSES_QUICKSHRINK_H
#define REGPROOF_FUZZ_CAUSES_QUICKSHRINK_H

#include "harness/input/Source.h"
#include "targets/Dialects.h"

namespace regproof::fuzz {

/// \p File, which a fuzz target saved, made smaller and with fewer options. It
/// gains no undefined value and nothing exotic, and loses those that it can.
/// Crashes may damage the process that does this, so check the result.
/// \returns nothing if that process saw no error, or did not get to the end.
std::optional<harness::Source> quickShrink(const harness::Source &File,
                                           const targets::Dialect &Target,
                                           double Seconds);

} // namespace regproof::fuzz

#endif
