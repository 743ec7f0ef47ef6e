// Dead-def elimination.
//
//   %0 = MOV32ri 7
//   dead %1 = ADD32ri %0, 1    =>    (nothing)

#ifndef REGPROOF_ENGINE_EDITS_DEADDEFS_H
#define REGPROOF_ENGINE_EDITS_DEADDEFS_H

#include "engine/edits/Editor.h"

namespace regproof::engine {

/// Erases each instruction that defines \p Reg, flags all its defs dead and has
/// no other effect. \returns whether there was one.
bool eraseDeadDefs(Editor &E, llvm::Register Reg);

} // namespace regproof::engine

#endif
