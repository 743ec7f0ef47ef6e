// Lets the target refuse the engine's joins.

#ifndef REGPROOF_ENGINE_PASSES_TARGETJOINFILTER_H
#define REGPROOF_ENGINE_PASSES_TARGETJOINFILTER_H

#include "engine/coalescer/join/Join.h"
#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/Target/TargetMachine.h"

namespace regproof::engine {

/// An engine::JoinFilter over the target's shouldCoalesce. That hook takes
/// LLVM's intervals, which the engine does without. So it is asked only on the
/// targets that are known never to read them. On any other, a join may neither
/// widen a register nor take away most of its choices, which is what such hooks
/// refuse.
class TargetJoinFilter {
public:
  bool operator()(llvm::MachineInstr &Copy,
                  const llvm::TargetRegisterClass *Dst,
                  const llvm::TargetRegisterClass *Src,
                  const engine::Layout &Joined) {
    if (mayReadIntervals(Copy.getMF()->getTarget().getTargetTriple()))
      return !Joined.DstIndex && !Joined.SrcIndex &&
             2 * Joined.Class->getNumRegs() >
                 std::max(Dst->getNumRegs(), Src->getNumRegs());
    return Copy.getMF()->getSubtarget().getRegisterInfo()->shouldCoalesce(
        &Copy, Src, Joined.SrcIndex, Dst, Joined.DstIndex, Joined.Class,
        Empty.getLIS());
  }

private:
  /// SystemZ and Hexagon do, and nothing is known of a target outside LLVM.
  static bool mayReadIntervals(const llvm::Triple &TT) {
    return !TT.isX86() && !TT.isAArch64() && !TT.isARM() && !TT.isThumb() &&
           !TT.isRISCV() && !TT.isAMDGPU() && !TT.isPPC() && !TT.isMIPS();
  }

  llvm::LiveIntervalsWrapperPass Empty;
};

} // namespace regproof::engine

#endif
