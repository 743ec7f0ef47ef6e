// Keeps LLVM's LiveVariables true from the engine's ranges. Two-address
// lowering, which follows PHI elimination, makes better code with it, and it
// cannot be computed anew outside SSA form.

#ifndef REGPROOF_ENGINE_PASSES_VARIABLES_H
#define REGPROOF_ENGINE_PASSES_VARIABLES_H

#include "engine/intervals/Liveness.h"

namespace llvm {
class LiveVariables;
} // namespace llvm

namespace regproof::engine {

/// Replaces what \p Variables holds for \p Reg.
void updateVariable(llvm::LiveVariables &Variables, engine::Liveness &Live,
                    llvm::Register Reg);

} // namespace regproof::engine

#endif
