// When a def can be repeated somewhere else.

#ifndef REGPROOF_ENGINE_EDITS_REMATERIALIZE_H
#define REGPROOF_ENGINE_EDITS_REMATERIALIZE_H

#include "engine/edits/Editor.h"

namespace regproof::engine {

/// The instruction that wrote the value which \p Read sees, if it has just that
/// result and the target lets it be repeated; else null.
llvm::MachineInstr *findRepeatableDef(Editor &E,
                                      const llvm::MachineOperand &Read);

/// Whether each input of \p Def is live at \p Pos, with the same value.
bool areInputsAvailable(Editor &E, const llvm::MachineInstr &Def,
                        const llvm::MachineInstr &Pos);

} // namespace regproof::engine

#endif
