// What a function's memory operands say, and the IR that they point into.
// Proofs believe this of Before, and demand that it follows for After.

#ifndef REGPROOF_PROVER_LOWER_MEMORYOPERANDS_H
#define REGPROOF_PROVER_LOWER_MEMORYOPERANDS_H

#include "oracle/snapshot/Capture.h"
#include "prover/model/Program.h"

namespace llvm {
class MachineFunction;
} // namespace llvm

namespace regproof::prover {

/// The result outlives changes to \p MF, but not its IR function.
std::shared_ptr<MemoryOperands>
captureMemoryOperands(const llvm::MachineFunction &MF,
                      const oracle::Capture &C);

/// The most alignment that a memory operand of \p MI is believed to promise.
/// One that names the constant pool may be left from a wider entry.
llvm::Align mostAlignment(const llvm::MachineInstr &MI);

} // namespace regproof::prover

#endif
