// What differs between the LLVM releases that regproof builds against: the
// tables of a subtarget.

#ifndef REGPROOF_COMPAT_SUBTARGET_H
#define REGPROOF_COMPAT_SUBTARGET_H

#include "llvm/MC/MCSubtargetInfo.h"

namespace regproof::compat {

/// As in `-mattr`.
llvm::StringRef featureName(const auto &Feature) {
  if constexpr (requires { Feature.key(); })
    return Feature.key();
  else
    return Feature.Key;
}

} // namespace regproof::compat

#endif
