// What depends on where an instruction stands, and not only on its operands.
// Each of these is an event, so that it keeps its place among the others.

#ifndef REGPROOF_PROVER_LOWER_POSITIONS_H
#define REGPROOF_PROVER_LOWER_POSITIONS_H

#include "prover/lower/Context.h"

namespace regproof::prover {

/// Whether \p MI is the CFI that a push of an argument must have before there
/// is a frame. The two count as one instruction.
bool describesPush(const Context &C, const llvm::MachineInstr &MI);

/// The registers that the current instruction describes to an unwinder. Gives
/// up if its own address matters.
void lowerPositionBefore(Context &C);

/// The writes of watched registers by \p I. The stack pointer
/// says which memory a signal spares, so no access may pass such a write.
void lowerPositionAfter(Context &C, InstrId I);

/// Gives up if a frame index may be used after the register that it will be
/// relative to has been overwritten, as `__builtin_longjmp` does.
void checkFrameStays(Context &C);

/// Moves the stack pointer up, as a callee or the unwinder does.
void popArguments(Context &C, int64_t Bytes);

} // namespace regproof::prover

#endif
