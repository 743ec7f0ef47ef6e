#include "oracle/liveness/Webs.h"
#include "oracle/liveness/Flow.h"

using namespace llvm;

namespace regproof::oracle {

IntEqClasses findWebs(const Snapshot &S, ArrayRef<ValueSegment> Live) {
  IntEqClasses Webs(Live.size());
  for (const ValueSegment &Seg : Live) {
    auto Join = [&](Slot From) {
      if (const ValueSegment *Source = segmentBefore(Live, From))
        Webs.join(&Seg - Live.data(), Source - Live.data());
    };
    if (Seg.Begin.phase() != Slot::Base)
      Join(Seg.Begin);
    else
      for (BlockId Pred : S.Blocks[blockAt(S, Seg.Begin)].Preds)
        Join(Slot::blockEnd(S, Pred));
  }
  Webs.compress();
  return Webs;
}

} // namespace regproof::oracle
