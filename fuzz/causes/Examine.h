// Checks a candidate or a test as its RUN line says, and tells what its error
// comes down to. All of this calls into LLVM, so run it in a child.

#ifndef REGPROOF_FUZZ_CAUSES_EXAMINE_H
#define REGPROOF_FUZZ_CAUSES_EXAMINE_H

#include "fuzz/trial/Case.h"
#include "fuzz/trial/Symptom.h"
#include "harness/input/Source.h"
#include "harness/run/Check.h"
#include "targets/Dialects.h"

namespace regproof::fuzz {

/// How much a finding matters, as reports::Finding::Rank has it.
enum FindingRank : unsigned {
  WrongCodeFromIR = 1,
  CrashFromIR,
  OtherFromIR,
  WrongCodeInMir,
  OtherInMir,
  NeedsExotic
};

/// Seconds for a check that runs code, which may have to wait out a loop.
constexpr double RunTimeout = 3;

/// The report has at most one finding, the first error. Of the problems, only
/// regproof's own are kept: LLVM may refuse a generated function.
llvm::Expected<reports::Report> checkFile(const harness::Source &File,
                                          const harness::CheckOptions &Base);

/// The same, but if there is no error, the steps without a proof are run. A
/// refutation is run too, if \p Base says to confirm it.
llvm::Expected<reports::Report> checkOrRun(const harness::Source &File,
                                           const harness::CheckOptions &Base);

struct Appraisal {
  FindingRank Rank;
  RootCause Root;
  /// See whatIsExotic.
  std::string Exotic;
};

/// \p Reduced must load, and \p F be its error under \p How.
Appraisal appraise(const harness::Source &Reduced, const harness::Recipe &How,
                   const reports::Finding &F, const targets::Dialect &Target);

} // namespace regproof::fuzz

#endif
