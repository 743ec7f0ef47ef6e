// What the code after a branch knows of its registers.

#ifndef REGPROOF_PROVER_RECAST_TESTS_H
#define REGPROOF_PROVER_RECAST_TESTS_H

#include "prover/model/Program.h"
#include "llvm/ADT/APInt.h"

namespace regproof::prover {

/// The physical cells whose low bits are known as \p S starts, since it is
/// entered only if a comparison has found them equal to a number.
llvm::SmallVector<std::pair<CellId, llvm::APInt>, 2>
findTestedValues(const Program &P, SegmentId S);

/// The successors that control can go on to from \p S: just one if its branch
/// compares two numbers.
llvm::ArrayRef<SegmentId> takenSuccessors(const Program &P, SegmentId S);

} // namespace regproof::prover

#endif
