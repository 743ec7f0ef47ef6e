#include "reports/Fingerprint.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace regproof::reports {

static std::string hashOf(StringRef Key, unsigned Digits) {
  return utohexstr(xxh3_64bits(Key) >> (64 - 4 * Digits), /*LowerCase=*/true,
                   Digits);
}

std::string siteOf(StringRef Target, StringRef Function, StringRef InputDigest,
                   StringRef Pass, bool OfProver) {
  return hashOf(join_items('\n', Target, Function, InputDigest, Pass,
                           OfProver ? "prover" : ""),
                SiteLength);
}

void assignFingerprints(MutableArrayRef<Finding> OfOneFunction) {
  StringMap<unsigned> Seen;
  auto Numbered = [&](const std::string &Key) {
    return Key + utostr(Seen[Key]++);
  };
  for (Finding &F : OfOneFunction) {
    std::string What =
        join_items('\n', name(F.Is), name(F.Level), F.Rule, F.Pass, "");
    F.CoarseFingerprint =
        hashOf(Numbered(What + F.Target + '\n' + F.Function + '\n'),
               FingerprintLength);
    F.Fingerprint =
        siteOf(F.Target, F.Function, F.InputDigest, F.Pass, F.isFromProver()) +
        hashOf(Numbered(What + F.Cause + '\n'), FingerprintLength - SiteLength);
  }
}

} // namespace regproof::reports
