// Chooses, before anything is joined, which input a commutable instruction
// overwrites. If both inputs end there, the better one is that which copies
// link to the result, such as the variable of a loop.
//
//   %t = COPY killed %a               %t = COPY %b
//   %t = ADD %t, killed %b      =>    %t = ADD %t, %a
//   %b = COPY %t                      %b = COPY %t

#ifndef REGPROOF_ENGINE_COALESCER_TIES_H
#define REGPROOF_ENGINE_COALESCER_TIES_H

#include "engine/coalescer/join/Join.h"

namespace regproof::engine {

/// \p Copies are all of the function's. Kill flags serve as hints: a wrong one
/// can cost a copy, but cannot change behaviour.
void chooseTiedInputs(Editor &E, llvm::ArrayRef<WeightedCopy> Copies);

} // namespace regproof::engine

#endif
