// Before may put its local objects anywhere, so long as they are aligned, and
// apart while they are alive. The recasting has chosen places in After's frame.

#include "prover/check/Checker.h"
#include "prover/recast/Lifetimes.h"

using namespace llvm;

namespace regproof::prover {

void Checker::checkFrame() {
  // After's object, the range of it that is taken, and Before's object.
  SmallVector<std::array<uint64_t, 4>> Taken;
  ArrayRef Homes = After.program().Frame;
  for (auto [Index, At] : enumerate(Programs.Frame)) {
    const LocalObject &Object = Programs.Original.Frame[Index];
    // After cannot name an object that it lacks.
    if (!Object.IsUsed || At.Object >= Homes.size())
      continue;
    const LocalObject &Home = Homes[At.Object];
    require(Requirement::ObjectFits,
            Object.Kind == Home.Kind && At.Offset <= Home.Size &&
                Object.Size <= Home.Size - At.Offset &&
                Home.Alignment % Object.Alignment == 0 &&
                (At.Offset + Object.Skew - Home.Skew) % Object.Alignment == 0);
    Taken.push_back({At.Object, At.Offset,
                     At.Offset + std::max<uint64_t>(Object.Size, 1), Index});
  }
  sort(Taken);
  bool HasMarkers = any_of(After.program().Events, [&](const Event &E) {
    return After.terms()[E.Id].marksLifetime();
  });
  std::optional<Lifetimes> Lives;
  for (auto [Index, Lower] : enumerate(Taken))
    for (const auto &Upper : drop_begin(Taken, Index + 1)) {
      if (Lower[0] != Upper[0])
        break;
      // A marker would speak of both.
      require(Requirement::ObjectsApart, !HasMarkers);
      if (Lower[2] <= Upper[1])
        break;
      if (!Lives)
        Lives.emplace(Programs.Original);
      require(Requirement::ObjectsApart,
              !Lives->overlap(Lower[3], Upper[3]) &&
                  Programs.Original.Frame[Lower[3]].Size &&
                  Programs.Original.Frame[Upper[3]].Size);
    }
}

} // namespace regproof::prover
