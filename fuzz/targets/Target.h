#ifndef REGPROOF_FUZZ_TARGETS_TARGET_H
#define REGPROOF_FUZZ_TARGETS_TARGET_H

#include "fuzz/trial/Case.h"

namespace regproof::fuzz {

/// All that tells one libFuzzer binary from another. The build defines it.
extern const Aim TargetAim;

} // namespace regproof::fuzz

#endif
