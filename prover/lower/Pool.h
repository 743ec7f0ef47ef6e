// Loads from the constant pool, as the bits that they find. Passes fold
// constants into such loads, and exchange one entry for a smaller one.

#ifndef REGPROOF_PROVER_LOWER_POOL_H
#define REGPROOF_PROVER_LOWER_POOL_H

#include "prover/lower/Context.h"

namespace regproof::prover {

/// The first \p Width bits of the entry that the current instruction names, if
/// it names nothing else and they are all numbers.
std::optional<Value> loadConstant(Context &C, unsigned Width);

} // namespace regproof::prover

#endif
