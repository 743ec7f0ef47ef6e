// A copy of a program in which each segment stands for several of the
// original's.
//
// Where they branch and join again, all ways are computed and Select nodes
// choose among the results, as if the code had been if-converted. Only a
// segment that every way passes may have events.

#ifndef REGPROOF_PROVER_RECAST_SPLICE_H
#define REGPROOF_PROVER_RECAST_SPLICE_H

#include "prover/recast/Copier.h"
#include "prover/recast/Pointers.h"
#include "llvm/ADT/DenseSet.h"

namespace regproof::prover {

struct SplicedPath {
  /// An edge from one to a later one is inside the path, and any other leaves
  /// it.
  llvm::SmallVector<SegmentId, 2> Segments;
  /// Indexes of other paths.
  llvm::ArrayRef<SegmentId> Succs;
  /// As Point's. The new segments come after those of all paths.
  bool SplitsEdges = false;
};

/// What else becomes of the program.
struct SpliceOptions {
  llvm::function_ref<bool(const Node &)> Drops;
  /// As in a Recasting, where the program is Before.
  llvm::ArrayRef<Placement> Frame;
  /// Set if After has a frame and the program has none.
  const FramePointers *Places = nullptr;
  bool HeedsTests = false;
  /// As findWords gives them.
  llvm::DenseSet<NodeId> Words;
};

/// One path for each segment of \p P.
llvm::SmallVector<SplicedPath, 0> plainPaths(const Program &P);

/// Null unless the paths trace every execution: the first starts at the entry
/// and reaches all others, and the successors of each start where control
/// leaves it.
std::unique_ptr<ProgramCopy> splice(const Program &P,
                                    llvm::ArrayRef<SplicedPath> Paths,
                                    const SpliceOptions &Options = {});

} // namespace regproof::prover

#endif
