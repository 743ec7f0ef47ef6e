// The marks on which indirect calls and jumps must land: ENDBR and BTI.
//
// A mark computes nothing, so the model may leave it out. All that matters is
// where it stands, and that is a matter of legality.

#ifndef REGPROOF_TARGETS_GENERIC_LANDINGS_H
#define REGPROOF_TARGETS_GENERIC_LANDINGS_H

#include "targets/Opcodes.h"

namespace regproof::targets {

/// Gives an opcode its OpcodeFacts::Admits, and the check that goes with it.
void describeLanding(LandingTest Admits, OpcodeFacts &Facts);

} // namespace regproof::targets

#endif
