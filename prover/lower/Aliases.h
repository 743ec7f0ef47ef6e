// Says whether two instructions may touch the same memory, going by their
// memory operands and the IR that these point into. Proofs trust this.

#ifndef REGPROOF_PROVER_LOWER_ALIASES_H
#define REGPROOF_PROVER_LOWER_ALIASES_H

#include "oracle/snapshot/Capture.h"
#include <functional>

namespace regproof::prover {

/// The result outlives changes to \p MF, but not its IR function. It speaks of
/// two instructions of one execution of a block.
std::function<bool(oracle::InstrId, oracle::InstrId)>
captureAliases(const llvm::MachineFunction &MF, const oracle::Capture &C);

} // namespace regproof::prover

#endif
