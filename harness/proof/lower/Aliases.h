// Says whether two instructions may touch the same memory, going by their
// memory operands and the IR that these point into. Proofs trust this.

#ifndef REGPROOF_HARNESS_PROOF_LOWER_ALIASES_H
#define REGPROOF_HARNESS_PROOF_LOWER_ALIASES_H

#include "harness/capture/Capture.h"
#include <functional>

namespace regproof::harness {

/// The result outlives changes to \p MF, but not its IR function. It speaks of
/// two instructions of one execution of a block.
std::function<bool(oracle::InstrId, oracle::InstrId)>
captureAliases(const llvm::MachineFunction &MF, const Capture &C);

} // namespace regproof::harness

#endif
