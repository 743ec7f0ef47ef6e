// Decides which copies to give up where not all can be joined.
//
// The plan works on a rough picture, without lanes or classes. It only orders
// the copies: each is still tried, and Interference has the last word.

#ifndef REGPROOF_ENGINE_COALESCER_JOIN_PLAN_H
#define REGPROOF_ENGINE_COALESCER_JOIN_PLAN_H

#include "engine/coalescer/Copy.h"
#include "engine/coalescer/join/Webs.h"

namespace regproof::engine {

struct Candidate {
  Copy C;
  /// What leaving it would cost.
  float Weight;
};

/// Moves those of \p Candidates, which come heaviest first, that are better
/// given up to the end. No webs may have been joined yet.
void planJoins(Editor &E, Webs &All,
               llvm::MutableArrayRef<Candidate> Candidates);

} // namespace regproof::engine

#endif
