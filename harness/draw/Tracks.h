// The live ranges of one register, by each who has an opinion on it.

#ifndef REGPROOF_HARNESS_DRAW_TRACKS_H
#define REGPROOF_HARNESS_DRAW_TRACKS_H

#include "harness/draw/Draw.h"

namespace regproof::harness {

using Tracks = std::vector<reports::Drawing::Track>;

/// The main range of \p R, and then its lanes where anyone tells them apart.
void addVirtRegTracks(const Scene &What, oracle::Reg R, Tracks &Into);

/// One track for each set of units of \p R that everyone treats alike, but none
/// for those that are \p Drawn.
void addUnitTracks(const Scene &What, oracle::Reg R,
                   const oracle::UnitSet &Drawn, Tracks &Into);

} // namespace regproof::harness

#endif
