// Turns what the oracle finds into findings that people read.

#ifndef REGPROOF_HARNESS_JUDGE_DESCRIBE_H
#define REGPROOF_HARNESS_JUDGE_DESCRIBE_H

#include "harness/input/SourceSpelling.h"
#include "oracle/rules/Fault.h"
#include "reports/Finding.h"

namespace llvm {
class MachineInstr;
} // namespace llvm

namespace regproof::harness {

reports::Excerpt excerptOf(const oracle::Snapshot &S, oracle::OperandRef At);

/// Leaves the pass to the caller.
reports::Finding describeFault(const oracle::Snapshot &S,
                               const oracle::Fault &F);

/// The source line of \p MI, whose function is as it was read; 0 if unknown.
unsigned lineOf(const llvm::MachineInstr &MI, const SourceSpelling &Spelling);

} // namespace regproof::harness

#endif
