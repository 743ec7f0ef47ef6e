// The undef, dead and kill flags of a virtual register, from its ranges.

#ifndef REGPROOF_ENGINE_EDITS_FLAGS_H
#define REGPROOF_ENGINE_EDITS_FLAGS_H

#include "engine/intervals/Liveness.h"

namespace regproof::engine {

/// Whether any of \p Lanes holds a value both before and after the instruction
/// that takes effect at \p At.
bool isLiveAcross(llvm::ArrayRef<LaneRange> Parts, llvm::LaneBitmask Lanes,
                  CodeSlot At);

/// Whether any of \p Lanes holds a value that an earlier instruction wrote, for
/// a read at \p At to see.
bool isLiveInto(llvm::ArrayRef<LaneRange> Parts, llvm::LaneBitmask Lanes,
                CodeSlot At);

/// Sets `undef` on each read that no def of its lanes reaches, and on each
/// sub-register def that has nothing to keep. Never clears the flag.
void markUndefinedReads(Liveness &Live, llvm::Register Reg);

/// Sets `dead` on just the defs whose value nothing reads.
/// \returns whether there is one.
bool markDeadDefs(Liveness &Live, llvm::Register Reg);

/// Sets `killed` on just the reads at which a value ends, once an instruction.
void markKills(Liveness &Live, llvm::Register Reg);

} // namespace regproof::engine

#endif
