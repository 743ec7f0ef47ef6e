// The reference for live physical registers: one step back at a time from the
// live-in lists of a block's successors. rules/PhysRegs.cpp judges those lists.

#ifndef REGPROOF_ORACLE_LIVENESS_LIVESETS_H
#define REGPROOF_ORACLE_LIVENESS_LIVESETS_H

#include "oracle/liveness/Claims.h"

namespace regproof::oracle {

/// The units that the live-in list of \p B names.
UnitSet listedUnits(const Snapshot &S, BlockId B);

/// What the convention keeps for the caller. A prologue may save more for its
/// own ends, as ARM's does `$r12` to hold the return address's signature.
UnitSet calleeSavedUnits(const Snapshot &S);

/// Callee-saved units that the prologue does not save, and which so hold the
/// caller's values throughout.
UnitSet pristineUnits(const Snapshot &S);

/// Callee-saved units that the epilogue restores.
UnitSet restoredUnits(const Snapshot &S);

/// What the prologues of funclets take from the runtime: the registers that
/// they save for it, and those in which it tells them of the parent's frame.
UnitSet funcletInputs(const Snapshot &S);

/// Holds no reserved unit.
LiveSetClaim referenceLiveSets(const Snapshot &S);

} // namespace regproof::oracle

#endif
