// An instruction without an exact meaning is a function of its opcode, its
// operands and, if it loads, memory.

#ifndef REGPROOF_PROVER_LOWER_UNINTERPRETED_H
#define REGPROOF_PROVER_LOWER_UNINTERPRETED_H

#include "prover/lower/Operands.h"

namespace regproof::prover {

void lowerUninterpreted(Operands &I);
/// Only the implicit results that an exact meaning has left open.
void lowerImplicitResults(Operands &I);

/// Where an uninterpreted node has what it leaves in physical \p Cell.
uint32_t implicitResultOffset(CellId Cell);
/// The bits that uninterpreted node \p N leaves in physical \p Parts.
Value implicitResult(Context &C, NodeId N, llvm::ArrayRef<RegisterPart> Parts);

/// Whether the program may look at the floating-point exceptions of \p MI,
/// unless that is marked `nofpexcept`.
bool couldRaiseVisibly(const llvm::MachineInstr &MI);

} // namespace regproof::prover

#endif
