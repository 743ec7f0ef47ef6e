// A stable text form of the reference liveness, for people and for tests.

#ifndef REGPROOF_ORACLE_LIVENESS_DUMP_H
#define REGPROOF_ORACLE_LIVENESS_DUMP_H

#include "oracle/snapshot/Snapshot.h"
#include "llvm/Support/raw_ostream.h"

namespace regproof::oracle {

/// Prints the instructions by position, with the physical registers that are
/// live before each, and then the ranges of each virtual register.
void dumpLiveness(const Snapshot &S, llvm::raw_ostream &OS);

} // namespace regproof::oracle

#endif
