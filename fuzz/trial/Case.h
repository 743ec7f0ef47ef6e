// What the fuzzers aim at.

#ifndef REGPROOF_FUZZ_TRIAL_CASE_H
#define REGPROOF_FUZZ_TRIAL_CASE_H

#include "harness/input/Recipe.h"

namespace regproof::fuzz {

/// Each has a libFuzzer binary, regproof-fuzz-<name>.
enum class Aim {
  Coalesce,
  Lower,
  Edits,
  Allocate,
  Late,
  Passes,
  IR,
  Midway,
  Exotic
};

/// Indexed by Aim.
llvm::ArrayRef<llvm::StringLiteral> aimNames();
inline llvm::StringRef name(Aim At) { return aimNames()[unsigned(At)]; }

using harness::Recipe;

/// What the first RUN line of \p File asks for.
Recipe recipeIn(llvm::StringRef File);

} // namespace regproof::fuzz

#endif
