// The first choices for a new function, be it of machine code or of IR.

#ifndef REGPROOF_FUZZ_GENERATE_SHAPE_H
#define REGPROOF_FUZZ_GENERATE_SHAPE_H

#include "fuzz/generate/Random.h"
#include "triage/edit/Traits.h"

namespace regproof::fuzz {

/// Half of the traits, more or less. Leaving some out altogether makes the rest
/// meet more often than a fixed mix would.
triage::Traits randomTraits(Random &Dice);

struct FlowShape {
  FlowShape(Random &Dice, triage::Traits Allowed);
  /// Each block's successors, as indexes. The last block has none.
  llvm::SmallVector<llvm::SmallVector<unsigned, 2>> Succs;
};

} // namespace regproof::fuzz

#endif
