// Coalescing as a graph problem: put nodes into groups so that no two rivals
// share one, and so that the links between groups weigh little.
//
// Taking the heaviest links first cuts whichever link happens to close a path
// between rivals. So each two neighbouring groups are then divided anew along a
// minimum cut between their rivals.

#ifndef REGPROOF_ENGINE_COALESCER_JOIN_PARTITION_H
#define REGPROOF_ENGINE_COALESCER_JOIN_PARTITION_H

#include "llvm/ADT/ArrayRef.h"
#include <vector>

namespace regproof::engine {

struct Link {
  unsigned A, B;
  float Weight;
};

using Rivalry = std::pair<unsigned, unsigned>;

/// A group number for each node. \p Links come heaviest first. Takes time in
/// proportion to its input, and settles for less when that runs out.
std::vector<unsigned> partition(unsigned NumNodes, llvm::ArrayRef<Link> Links,
                                llvm::ArrayRef<Rivalry> Rivals);

} // namespace regproof::engine

#endif
