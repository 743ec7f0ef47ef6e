// Makes the function say what the webs have decided.

#ifndef REGPROOF_ENGINE_COALESCER_JOIN_REWRITE_H
#define REGPROOF_ENGINE_COALESCER_JOIN_REWRITE_H

#include "engine/coalescer/join/Webs.h"

namespace regproof::engine {

/// Erases \p Copies, which move nothing now, and gives all members of each web
/// one register. Touches the registers whose flags need repair.
void rewriteWebs(Editor &E, Webs &All,
                 llvm::ArrayRef<llvm::MachineInstr *> Copies);

} // namespace regproof::engine

#endif
