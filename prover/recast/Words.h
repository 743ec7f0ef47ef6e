// Finds the registers that hold a word: 32 bits, and their sign in the 32
// above. A pass may drop the extension of one, though its value has come
// through a join.

#ifndef REGPROOF_PROVER_RECAST_WORDS_H
#define REGPROOF_PROVER_RECAST_WORDS_H

#include "prover/model/Flow.h"
#include "llvm/ADT/DenseSet.h"

namespace regproof::prover {

/// The Incoming nodes of \p Code that are a word on every path, and do not
/// show it.
llvm::DenseSet<NodeId> findWords(Flow &Code);

} // namespace regproof::prover

#endif
