// Splits a register whose values fall into unconnected groups.
//
//   %0 = A; use %0          %0 = A; use %0
//   %0 = B; use %0    =>    %1 = B; use %1

#ifndef REGPROOF_ENGINE_EDITS_COMPONENTS_H
#define REGPROOF_ENGINE_EDITS_COMPONENTS_H

#include "engine/edits/Editor.h"

namespace regproof::engine {

/// Leaves the first component in \p Reg, whose range must be current.
/// \returns the new registers of the others.
llvm::SmallVector<llvm::Register> splitComponents(Editor &E,
                                                  llvm::Register Reg);

} // namespace regproof::engine

#endif
