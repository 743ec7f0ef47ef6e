// Takes one function out of its pipeline, just before the pass that fails.

#ifndef REGPROOF_TRIAGE_ISOLATE_H
#define REGPROOF_TRIAGE_ISOLATE_H

#include "harness/input/Source.h"
#include "harness/run/Check.h"

namespace regproof::triage {

/// A machine pass, and the MIR that it was given.
struct Step {
  std::string Pass;
  std::string Mir;
};

struct Isolated {
  /// The last few, which end with the guilty one. A pass can depend on what
  /// those before it left in memory. Empty if no machine pass is guilty.
  std::vector<Step> Steps;
  /// What the guilty pass left; empty if it did not finish.
  std::string After;
};

/// \p Options must name the function of \p Error, and no other. If no judge
/// sees the error, \p Run says which run of its pass makes it, from 1.
Isolated isolate(const harness::Source &Code, harness::CheckOptions Options,
                 const reports::Finding &Error, unsigned Run);

} // namespace regproof::triage

#endif
