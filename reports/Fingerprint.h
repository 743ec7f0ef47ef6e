// The identity of a finding, which baselines and known lists hold.
//
// A fingerprint is the hash of a site and then the hash of what went wrong
// there. The site stands apart so that, given only a fingerprint, a run can
// tell whether it has looked in the same place. No path, line, register number
// or wording enters either.

#ifndef REGPROOF_REPORTS_FINGERPRINT_H
#define REGPROOF_REPORTS_FINGERPRINT_H

#include "reports/Finding.h"

namespace regproof::reports {

/// In hexadecimal digits.
constexpr unsigned FingerprintLength = 16, SiteLength = 10;

/// One pass on one function, as either the prover or the other judges see it.
/// \p InputDigest is a hash of the function's code as it was read.
std::string siteOf(llvm::StringRef Target, llvm::StringRef Function,
                   llvm::StringRef InputDigest, llvm::StringRef Pass,
                   bool OfProver);

/// Gives the findings of one function their fingerprints.
void assignFingerprints(llvm::MutableArrayRef<Finding> OfOneFunction);

/// Whether \p F was stored by regproof 0.1, which knew neither input nor cause.
inline bool hasOnlyCoarseFingerprint(const Finding &F) {
  return F.CoarseFingerprint.empty();
}

/// What \p F has in common with every finding of its kind, rule and pass in a
/// function of its name.
inline const std::string &coarseFingerprint(const Finding &F) {
  return hasOnlyCoarseFingerprint(F) ? F.Fingerprint : F.CoarseFingerprint;
}

} // namespace regproof::reports

#endif
