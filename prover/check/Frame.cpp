// Before may put its local objects anywhere, so long as they are aligned and
// apart. The certificate chooses places in After's frame.

#include "prover/check/Checker.h"

using namespace llvm;

namespace regproof::prover {

void Checker::checkFrame() {
  // After's object, and the range of it that is taken.
  SmallVector<std::array<uint64_t, 3>> Taken;
  for (auto [Object, At] : zip(Before.program().Frame, Proof.Frame)) {
    if (!Object.IsUsed || At.Object == NoId)
      continue;
    const LocalObject &Home = After.program().Frame[At.Object];
    require(Requirement::ObjectFits,
            Object.Kind == Home.Kind && At.Offset <= Home.Size &&
                Object.Size <= Home.Size - At.Offset &&
                Home.Alignment % Object.Alignment == 0 &&
                At.Offset % Object.Alignment == 0);
    Taken.push_back(
        {At.Object, At.Offset, At.Offset + std::max<uint64_t>(Object.Size, 1)});
  }
  sort(Taken);
  for (auto [Lower, Upper] :
       zip(Taken, ArrayRef(Taken).drop_front(!Taken.empty())))
    require(Requirement::ObjectsApart,
            Lower[0] != Upper[0] || Lower[2] <= Upper[1]);
}

} // namespace regproof::prover
