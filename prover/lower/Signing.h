// The signing of the return address, as AArch64's pointer authentication does
// it. Signing and authenticating are events. The directive that tells an
// unwinder of either counts as a part of it, since a pseudo-instruction stands
// for both.

#ifndef REGPROOF_PROVER_LOWER_SIGNING_H
#define REGPROOF_PROVER_LOWER_SIGNING_H

#include "prover/lower/Operands.h"

namespace regproof::prover {

/// Signs or authenticates the link register, as OpcodeFacts::Signing says.
void lowerSigning(Operands &I);

/// Whether \p MI is the directive that belongs to the instruction above it.
bool describesSigning(const Context &C, const llvm::MachineInstr &MI);

/// Fills in how the prologue must protect the return address, or a refusal.
void describeSigning(Context &C);

} // namespace regproof::prover

#endif
