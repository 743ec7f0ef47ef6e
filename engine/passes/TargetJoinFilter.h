// Lets the target refuse the engine's joins.

#ifndef REGPROOF_ENGINE_PASSES_TARGETJOINFILTER_H
#define REGPROOF_ENGINE_PASSES_TARGETJOINFILTER_H

#include "engine/coalescer/join/Join.h"
#include "llvm/CodeGen/LiveIntervals.h"

namespace regproof::engine {

/// An engine::JoinFilter over the target's shouldCoalesce. That hook takes
/// LLVM's intervals, which the engine does without. The supported targets never
/// read them, so they get empty ones.
class TargetJoinFilter {
public:
  bool operator()(llvm::MachineInstr &Copy,
                  const llvm::TargetRegisterClass *Dst,
                  const llvm::TargetRegisterClass *Src,
                  const engine::Layout &Joined) {
    return Copy.getMF()->getSubtarget().getRegisterInfo()->shouldCoalesce(
        &Copy, Src, Joined.SrcIndex, Dst, Joined.DstIndex, Joined.Class,
        Empty.getLIS());
  }

private:
  llvm::LiveIntervalsWrapperPass Empty;
};

} // namespace regproof::engine

#endif
