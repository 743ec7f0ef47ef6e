// Lets a target's exact meanings, which know nothing of the model, build its
// terms.

#ifndef REGPROOF_PROVER_LOWER_MEANINGS_H
#define REGPROOF_PROVER_LOWER_MEANINGS_H

#include "prover/lower/Operands.h"

namespace regproof::prover {

/// Applies the exact meaning of \p I. Returns false, and writes nothing, if it
/// has none for these operands.
bool lowerExactly(Operands &I);

Address addressIn(Operands &I, const targets::AddressOperands &Place);

/// Whether the flags, as \p I finds them, satisfy condition code \p Code.
Condition testPredicate(Operands &I, unsigned Code);

/// For an instruction with OpcodeFacts::Settings.
llvm::SmallVector<Value, 4> settingsOf(Operands &I);

} // namespace regproof::prover

#endif
