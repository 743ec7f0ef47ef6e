// The webs of a virtual register. Two values are in one web if they merge, or
// if an instruction reads one and writes the other.

#ifndef REGPROOF_ORACLE_LIVENESS_WEBS_H
#define REGPROOF_ORACLE_LIVENESS_WEBS_H

#include "oracle/liveness/Claims.h"
#include "llvm/ADT/IntEqClasses.h"

namespace regproof::oracle {

/// The web of each segment of a reference main range, numbered from 0.
llvm::IntEqClasses findWebs(const Snapshot &S,
                            llvm::ArrayRef<ValueSegment> Live);

} // namespace regproof::oracle

#endif
