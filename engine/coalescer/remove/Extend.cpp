// Erases a copy that brings a value back to where it still is.
//
//   %a = COPY %b           %a = COPY %b
//   use %a           =>    use %a
//   %b = COPY %a

#include "engine/coalescer/remove/Removals.h"
#include "llvm/ADT/Statistic.h"

using namespace llvm;

#define DEBUG_TYPE "regproof-coalescer"
ALWAYS_ENABLED_STATISTIC(NumExtended, "Copies removed by extending a value");

namespace regproof::engine {

bool removeByExtending(Sweep &S, const Copy &C) {
  CodeSlot At = S.E.slots().slot(*C.MI);
  const LiveSegment *Read = S.range(C.Src).before(At);
  MachineInstr *Out = S.definingCopy(Read, C.reversed());
  if (!Out || Out->getParent() != C.MI->getParent())
    return false;
  CodeSlot From = Read->Value;
  if (From >= At || !S.isCurrent(C.Src, From, At) ||
      !S.isCurrent(C.Dst, From, At) || S.range(C.Dst).hasDefBetween(From, At))
    return false;

  S.willEdit(C.Dst, From, At);
  S.E.erase(*C.MI);
  ++NumExtended;
  return true;
}

} // namespace regproof::engine
