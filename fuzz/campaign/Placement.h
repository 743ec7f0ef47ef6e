// Finds how to fuzz passes that are to follow a given pass of the backend.

#ifndef REGPROOF_FUZZ_CAMPAIGN_PLACEMENT_H
#define REGPROOF_FUZZ_CAMPAIGN_PLACEMENT_H

#include "fuzz/trial/Case.h"
#include "harness/pipeline/Insertion.h"
#include "targets/Dialects.h"

namespace regproof::fuzz {

struct FuzzingPlace {
  /// The aim whose input is nearest to the code at that point.
  Aim At;
  /// The inserted passes, among those of LLVM that take the input there.
  std::vector<std::string> Passes;
};

llvm::Expected<FuzzingPlace> placementOf(const harness::Insertion &Inserted,
                                         const targets::Dialect &Target);

} // namespace regproof::fuzz

#endif
