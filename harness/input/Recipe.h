// How llc is to be run on a function: which passes, with which options.

#ifndef REGPROOF_HARNESS_INPUT_RECIPE_H
#define REGPROOF_HARNESS_INPUT_RECIPE_H

#include "harness/input/RunLine.h"
#include "llvm/Support/Error.h"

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

/// What \p Llc, a command from a file, asks of the backend. Only options that
/// do nothing but choose code are taken. -passes counts as -run-pass.
Recipe recipeOf(const Command &Llc);

/// The options of \p Llc that neither its recipe nor its machine holds, apart
/// from those that ask for what regproof does anyway.
std::vector<std::string> droppedOptions(const Command &Llc);

/// Tells the user of \p Dropped, without a capital or a full stop.
std::string describeDropped(llvm::ArrayRef<std::string> Dropped);

/// Fails, with the cause, if the recipe of \p Llc would not do what llc does.
llvm::Error checkFollowable(const Command &Llc);

/// What the user's own command asks of the backend, with all LLVM's options.
Recipe trustedRecipeOf(const Command &Typed);

} // namespace regproof::harness

#endif
