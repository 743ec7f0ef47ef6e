// How llc is to be run on a function: which passes, with which options.

#ifndef REGPROOF_HARNESS_INPUT_RECIPE_H
#define REGPROOF_HARNESS_INPUT_RECIPE_H

#include "harness/input/RunLine.h"

namespace regproof::harness {

struct Recipe {
  /// Those of -run-pass.
  std::vector<std::string> Passes;
  /// LLVM's own, as `-name` or `-name=value`; -start-before and its kin too.
  std::vector<std::string> Options;

  /// The options and then -run-pass, as llc and `regproof check` take them.
  std::vector<std::string> arguments() const;
  bool operator==(const Recipe &) const = default;
};

/// What \p Llc asks of the backend, and nothing that it would load, print or
/// write. -passes counts as -run-pass.
Recipe recipeOf(const Command &Llc);

} // namespace regproof::harness

#endif
