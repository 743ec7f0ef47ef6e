// What identifies a fault, in words that outlast a change of path, of register
// numbers or of debug information.

#ifndef REGPROOF_HARNESS_JUDGE_IDENTITY_H
#define REGPROOF_HARNESS_JUDGE_IDENTITY_H

#include "oracle/snapshot/Snapshot.h"

namespace llvm {
class Function;
class MachineFunction;
} // namespace llvm

namespace regproof::harness {

/// A hash of a function's code. Its name does not enter it.
std::string digestOf(const llvm::Function &F);
std::string digestOf(const llvm::MachineFunction &MF);

/// Empty if \p At is no instruction.
llvm::StringRef opcodeAt(const oracle::Snapshot &S, oracle::OperandRef At);

/// The opcode at which two sides differ, and those that the pass has removed
/// from and added to what feeds it, as in `RET -ADD8rr +LEA64_32r`.
std::string causeOfDifference(const oracle::Snapshot &Before,
                              oracle::OperandRef InBefore,
                              const oracle::Snapshot &After,
                              oracle::OperandRef InAfter);

} // namespace regproof::harness

#endif
