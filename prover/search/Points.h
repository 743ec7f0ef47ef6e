// Guesses which paths of two programs run in step.

#ifndef REGPROOF_PROVER_SEARCH_POINTS_H
#define REGPROOF_PROVER_SEARCH_POINTS_H

#include "prover/model/Certificate.h"

namespace regproof::prover {

/// The first segment whose successors differ, or NoId if the programs have one
/// shape and so need no points.
SegmentId findShapeMismatch(const Program &Before, const Program &After);

/// Points for programs that make the same branches in the same order, though
/// they join in other places, or one chooses values where the other branches.
/// Empty if there are none.
std::vector<Point> findPoints(const Program &Before, const Program &After);

} // namespace regproof::prover

#endif
