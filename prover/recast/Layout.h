// Whether the places that a frame gives its objects are apart and aligned.

#ifndef REGPROOF_PROVER_RECAST_LAYOUT_H
#define REGPROOF_PROVER_RECAST_LAYOUT_H

#include "prover/recast/Copier.h"

namespace regproof::prover {

/// The stack pointer was at \p Offset when it was rounded down to a multiple of
/// \p Alignment.
struct Realignment {
  int64_t Offset = 0;
  /// 0 if it never is.
  uint64_t Alignment = 0;

  bool operator==(const Realignment &) const = default;
};

bool isAligned(StackAddress At, uint64_t Alignment, const FrameRules &Stack,
               Realignment Rounded);

/// Empty if \p Layout has room for the objects and areas of \p Before and the
/// slots of \p After; else what is wrong with it.
llvm::StringRef findFlaw(const FrameLayout &Layout, const Program &Before,
                         const Program &After, Realignment Rounded);

} // namespace regproof::prover

#endif
