// The ways to remove a copy without joining its sides, one to a file. Each
// returns whether it applied, and changes nothing if it did not.

#ifndef REGPROOF_ENGINE_COALESCER_REMOVE_REMOVALS_H
#define REGPROOF_ENGINE_COALESCER_REMOVE_REMOVALS_H

#include "engine/coalescer/remove/Sweep.h"

namespace regproof::engine {

/// Erases a dead or identity copy, and turns one of nothing into IMPLICIT_DEF.
bool removeTrivialCopy(Editor &E, const Copy &C);

/// Lets a reserved register stand for the virtual one that it is copied to or
/// from. The ranges of that register must be current.
bool removeReservedCopy(Editor &E, const Copy &C);

/// Repeats the cheap instruction that made the source.
bool removeByRematerializing(Sweep &S, const Copy &C);

// The rest take a copy that covers all lanes of two different registers.

/// Keeps the destination alive from where the source was copied out of it.
bool removeByExtending(Sweep &S, const Copy &C);

/// Commutes the def of the source, so that it writes the destination.
bool removeByCommuting(Sweep &S, const Copy &C);

/// Moves the copy to the one predecessor that needs it.
bool removeByHoisting(Sweep &S, const Copy &C);

} // namespace regproof::engine

#endif
