// The live ranges of one register, by each who has an opinion on it.

#ifndef REGPROOF_HARNESS_DRAW_TRACKS_H
#define REGPROOF_HARNESS_DRAW_TRACKS_H

#include "harness/draw/Draw.h"

namespace regproof::harness {

using Tracks = std::vector<reports::Drawing::Track>;

/// The main range of \p R, and then its lanes where anyone tells them apart.
void addVirtRegTracks(const Scene &What, oracle::Reg R, Tracks &Into);

/// One track for each run of \p Units that everyone treats alike.
void addUnitTracks(const Scene &What, const oracle::UnitSet &Units,
                   Tracks &Into);

} // namespace regproof::harness

#endif
