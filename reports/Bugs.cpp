#include "reports/Bugs.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace regproof::reports {

void keepOneFindingPerBug(Report &Now, const KnownFaults &Known,
                          const Report &Earlier) {
  auto Order = [&](const Finding &F) {
    return std::tuple(F.Rank, !Known.contains(F.Fingerprint),
                      none_of(Earlier.Findings, [&](const Finding &Old) {
                        return Old.Fingerprint == F.Fingerprint;
                      }));
  };
  StringMap<size_t> Places;
  for (Finding &F : std::exchange(Now.Findings, {})) {
    auto [Place, IsFirst] = Places.try_emplace(F.Bug, Now.Findings.size());
    if (IsFirst || F.Bug.empty()) {
      Now.Findings.push_back(std::move(F));
      continue;
    }
    Finding &Kept = Now.Findings[Place->second];
    if (Order(F) < Order(Kept))
      std::swap(F, Kept);
    Kept.Variants.push_back(F.Reproducer);
    append_range(Kept.Variants, F.Variants);
  }
}

} // namespace regproof::reports
