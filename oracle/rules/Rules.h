// The liveness rules: each compares one kind of claim with the reference. A
// missing kill or dead flag breaks none of them.

#ifndef REGPROOF_ORACLE_RULES_RULES_H
#define REGPROOF_ORACLE_RULES_RULES_H

#include "oracle/liveness/Reference.h"
#include "oracle/rules/Fault.h"

namespace regproof::oracle {

/// Kill and dead flags of virtual registers, and reads that no def reaches.
void judgeVirtRegs(Reference &Truth, FaultList &Faults);

/// Warns of a virtual register whose values form more than one connected web.
/// \returns whether there is none.
bool judgeWebs(const Reference &Truth, FaultList &Faults);

/// Flags and reads of physical registers, and the live-in lists. \p
/// OnceUndefined are the units that an allocator gave to lanes which may be
/// undefined where they are read. The text no longer shows that.
void judgePhysRegs(const Snapshot &S, FaultList &Faults,
                   const UnitSet &OnceUndefined = {});

/// Intervals, their sub-ranges and value numbers, and unit ranges.
void judgeIntervals(Reference &Truth, const IntervalClaim &Claim,
                    const Claimant &Of, FaultList &Faults);

/// LLVM's LiveVariables.
void judgeVariables(Reference &Truth, llvm::ArrayRef<VariableClaim> Claims,
                    FaultList &Faults);

/// Live physical registers at every instruction, against referenceLiveSets.
void judgeLiveSets(const Snapshot &S, const LiveSetClaim &Truth,
                   const LiveSetClaim &Claim, const Claimant &Of,
                   FaultList &Faults);

} // namespace regproof::oracle

#endif
