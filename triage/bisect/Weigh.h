// Sets what the user's test has shown against what the judges say.

#ifndef REGPROOF_TRIAGE_BISECT_WEIGH_H
#define REGPROOF_TRIAGE_BISECT_WEIGH_H

#include "triage/bisect/Bisect.h"

namespace regproof::triage {

/// Of a finding for which the test is the only evidence.
constexpr llvm::StringLiteral TestRule = "test-fails";

/// \p Judged is the check of the culprit's functions. Unless an error there
/// explains the failure, this puts a finding of the test's own first.
void weighTest(const Bisection &Guilty, reports::Report &Judged,
               std::vector<std::string> &Verdict);

} // namespace regproof::triage

#endif
