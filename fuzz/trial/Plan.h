// Decides what is done with one fuzz input.

#ifndef REGPROOF_FUZZ_TRIAL_PLAN_H
#define REGPROOF_FUZZ_TRIAL_PLAN_H

#include "fuzz/generate/Catalog.h"
#include "fuzz/trial/Placement.h"

namespace regproof::fuzz {

struct PlanOptions {
  Aim At = Aim::Coalesce;
  bool EngineOnly = false;
  /// If any, these run in place of the aim's own passes, on its kind of input.
  std::vector<std::string> Passes;
  /// What Aim::Passes picks from.
  std::vector<FuzzingPlace> Places;
};

struct Plan {
  /// The input, brought to the stage that the passes take.
  std::string Body;
  /// LLVM's way first, then the engine's.
  std::vector<Recipe> Recipes;
};

/// Every choice comes from a hash of \p Input, so one input always gets one
/// plan. Empty if \p Input cannot be read.
std::optional<Plan> makePlan(const Catalog &Known, llvm::StringRef Input,
                             const PlanOptions &Options);

} // namespace regproof::fuzz

#endif
