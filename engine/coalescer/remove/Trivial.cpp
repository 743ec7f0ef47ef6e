// Copies that move nothing.
//
//   dead %1 = COPY %0      =>    (nothing)
//   %0 = COPY %0           =>    (nothing)
//   %1 = COPY undef %0     =>    %1 = IMPLICIT_DEF

#include "engine/coalescer/remove/Removals.h"
#include "llvm/ADT/Statistic.h"

using namespace llvm;

#define DEBUG_TYPE "regproof-coalescer"
ALWAYS_ENABLED_STATISTIC(NumDeadCopies, "Dead copies erased");
ALWAYS_ENABLED_STATISTIC(NumIdentityCopies, "Identity copies erased");
ALWAYS_ENABLED_STATISTIC(NumUndefinedCopies, "Copies of undefined values");

namespace regproof::engine {

static bool isDead(Editor &E, const Copy &C) {
  // Looking for a use walks over all defs, of which there may be very many.
  if (!C.def().isDead() &&
      !(E.MRI.hasOneDef(C.Dst) && E.MRI.use_nodbg_empty(C.Dst)))
    return false;
  // An earlier removal may have outdated the flag.
  const LiveSegment *Value = E.live().range(C.Dst).at(E.slots().slot(*C.MI));
  return Value && Value->isDeadDef();
}

bool removeTrivialCopy(Editor &E, const Copy &C) {
  if (C.Dst.isVirtual() && !C.def().getSubReg() && isDead(E, C)) {
    // Settling erases it, and whatever fed only this copy.
    E.touch(C.Dst);
    ++NumDeadCopies;
    return true;
  }

  if (C.source().isUndef() && (C.Dst.isVirtual() || !E.MRI.isReserved(C.Dst))) {
    while (C.MI->getNumOperands() > 1)
      C.MI->removeOperand(C.MI->getNumOperands() - 1);
    C.MI->setDesc(E.TII.get(TargetOpcode::IMPLICIT_DEF));
    E.touch(C.Dst);
    ++NumUndefinedCopies;
    return true;
  }

  if (C.isVirtual() && C.Dst == C.Src && C.DstSub == C.SrcSub) {
    E.erase(*C.MI);
    ++NumIdentityCopies;
    return true;
  }
  return false;
}

} // namespace regproof::engine
