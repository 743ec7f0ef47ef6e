// Lets a target's exact meanings, which know nothing of the model, build its
// terms.

#ifndef REGPROOF_PROVER_LOWER_MEANINGS_H
#define REGPROOF_PROVER_LOWER_MEANINGS_H

#include "prover/lower/Operands.h"

namespace regproof::prover {

/// Applies the exact meaning of \p I. Returns false, and writes nothing, if it
/// has none for these operands.
bool lowerExactly(Operands &I);

/// The address in the memory operand of \p I that \p Form replaces.
Address foldedAddress(Operands &I, const RegisterForm &Form);

} // namespace regproof::prover

#endif
