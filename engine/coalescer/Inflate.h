// Widens the class of a register whose copies are gone.
//
//   %0:gr32_abcd = MOV32rm ...    =>    %0:gr32 = MOV32rm ...
//   MOV32mr ..., %0                     MOV32mr ..., %0

#ifndef REGPROOF_ENGINE_COALESCER_INFLATE_H
#define REGPROOF_ENGINE_COALESCER_INFLATE_H

#include "engine/edits/Editor.h"

namespace regproof::engine {

/// Gives \p Reg the largest class that its operands allow. Debug uses have no
/// say, and are dropped if they name a part that the class lacks.
void inflateClass(Editor &E, llvm::Register Reg);

} // namespace regproof::engine

#endif
