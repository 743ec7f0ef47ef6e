// Finds how to fuzz a pass from where it stands in the backend.

#ifndef REGPROOF_FUZZ_TRIAL_PLACEMENT_H
#define REGPROOF_FUZZ_TRIAL_PLACEMENT_H

#include "fuzz/trial/Case.h"
#include "harness/pipeline/Insertion.h"
#include "targets/Dialects.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace regproof::fuzz {

struct FuzzingPlace {
  /// The aim whose input is nearest to the code at that point.
  Aim At;
  /// The inserted passes, among those of LLVM that take the input there.
  std::vector<std::string> Passes;
};

llvm::Expected<FuzzingPlace> placementOf(const harness::Insertion &Inserted,
                                         const targets::Dialect &Target);

/// Whether \p Name is a pass that -run-pass can run, on one function at a time.
bool changesFunctionsAlone(llvm::StringRef Name);

/// Ways to run each pass of \p Machine's backend that is proved by default, and
/// that no other aim runs.
llvm::Expected<std::vector<FuzzingPlace>>
placesOfProvedPasses(llvm::TargetMachine &Machine);

} // namespace regproof::fuzz

#endif
