// Says why there is no proof, and where it can, that there can be none.

#ifndef REGPROOF_PROVER_REFUTE_DIAGNOSE_H
#define REGPROOF_PROVER_REFUTE_DIAGNOSE_H

#include "prover/Verdict.h"
#include "prover/check/Check.h"
#include "prover/search/Search.h"

namespace regproof::prover {

/// For programs that could not be recast.
Verdict explainRefusal(const Flow &Before, const Flow &After,
                       const RecastRefusal &Why);

/// For a search that has no certificate. Looks for a counterexample if it is
/// given a window for that one's memory.
Verdict diagnose(const Search &Failed, Solver &Z3,
                 std::optional<MemoryWindow> RefuteIn);

/// Likewise for one whose certificate the checker has rejected.
Verdict explainRejection(const Search &Found, const Rejection &R, Solver &Z3,
                         std::optional<MemoryWindow> RefuteIn);

} // namespace regproof::prover

#endif
