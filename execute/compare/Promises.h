// What the IR promises of memory, and a made-up input may break: that accesses
// are aligned, that invariant memory is never written, and that what alias
// analysis holds apart does not overlap. A pass may rely on all that.

#ifndef REGPROOF_EXECUTE_COMPARE_PROMISES_H
#define REGPROOF_EXECUTE_COMPARE_PROMISES_H

#include "execute/run/Log.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace regproof::execute {

/// Whether two instructions may touch the same memory in one round of a loop.
using AliasQuery = llvm::function_ref<bool(oracle::InstrId, oracle::InstrId)>;

inline bool anythingMayAlias(oracle::InstrId, oracle::InstrId) { return true; }

/// Whether each access of \p Trace is aligned.
bool keepsAlignment(const RunTrace &Trace);

/// Whether the run of \p Code on \p Input, which left \p Trace, is known to
/// keep the other promises. They matter only if accesses have moved.
bool keepsApart(const oracle::Snapshot &Code, const RunInput &Input,
                const RunTrace &Trace, AliasQuery MayAlias);

} // namespace regproof::execute

#endif
