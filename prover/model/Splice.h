// A copy of a program in which each segment is a path of the original's.

#ifndef REGPROOF_PROVER_MODEL_SPLICE_H
#define REGPROOF_PROVER_MODEL_SPLICE_H

#include "prover/model/Flow.h"

namespace regproof::prover {

struct SplicedPath {
  llvm::SmallVector<SegmentId, 2> Segments;
  /// Indexes of other paths.
  llvm::ArrayRef<SegmentId> Succs;
};

class Splice {
public:
  /// The first path is the entry, and must reach all others.
  Splice(const Program &P, llvm::ArrayRef<SplicedPath> Paths,
         bool KeepsMarkers = true);
  Splice(const Splice &) = delete;

  Flow &flow() { return *Connected; }

private:
  Program Code;
  std::optional<Flow> Connected;
};

} // namespace regproof::prover

#endif
