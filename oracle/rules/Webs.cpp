// Passes that work on intervals expect each virtual register to be one web. The
// text alone is valid without that.

#include "oracle/liveness/Webs.h"
#include "oracle/rules/Rules.h"
#include "oracle/snapshot/Printer.h"

using namespace llvm;

namespace regproof::oracle {

constexpr Rule SplitWeb{FaultKind::Interval, "split-web", true};

/// A segment that is not connected to the first, if there is one.
static const ValueSegment *findStray(const Snapshot &S,
                                     ArrayRef<ValueSegment> Live) {
  if (Live.size() < 2)
    return nullptr;
  IntEqClasses Webs = findWebs(S, Live);
  for (const ValueSegment &Seg : Live)
    if (Seg.Begin.phase() != Slot::Base && Webs[&Seg - Live.data()])
      return &Seg;
  return nullptr;
}

bool judgeWebs(const Reference &Truth, FaultList &Faults) {
  const Snapshot &S = Truth.code();
  for (Reg R : Truth.registers())
    if (const ValueSegment *Stray = findStray(S, Truth.mainRange(R))) {
      Faults.add(SplitWeb, [&] {
        return Fault{printReg(S, R) +
                         " starts a value here that is unconnected to its "
                         "others; passes on intervals expect a new register",
                     {{instrAt(S, Stray->Begin)}},
                     {.Register = R, .From = Stray->Begin, .To = Stray->End}};
      });
      return false;
    }
  return true;
}

} // namespace regproof::oracle
