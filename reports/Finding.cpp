#include "reports/Finding.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace regproof::reports {

ArrayRef<StringLiteral> kindNames() {
  static constexpr StringLiteral Names[] = {
      "miscompile",     "kill-flag", "dead-flag", "live-in",
      "undefined-read", "interval",  "live-regs", "verifier",
      "crash",          "hang",      "unproved"};
  return Names;
}

ArrayRef<StringLiteral> severityNames() {
  static constexpr StringLiteral Names[] = {"error", "warning", "note"};
  return Names;
}

void assignFingerprints(MutableArrayRef<Finding> OfOneFunction) {
  StringMap<unsigned> Seen;
  for (Finding &F : OfOneFunction) {
    std::string Key = join_items('\n', name(F.Is), name(F.Level), F.Rule,
                                 F.Pass, F.Target, F.Function, "");
    Key += utostr(Seen[Key]++);
    F.Fingerprint =
        utohexstr(xxh3_64bits(Key), /*LowerCase=*/true, FingerprintLength);
  }
}

} // namespace regproof::reports
