// What the fuzzers aim at, and one run of some passes on one function.

#ifndef REGPROOF_FUZZ_TRIAL_CASE_H
#define REGPROOF_FUZZ_TRIAL_CASE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace regproof::fuzz {

/// Each has a libFuzzer binary, regproof-fuzz-<name>.
enum class Aim { Coalesce, Lower, Edits, Allocate, Late };

/// Indexed by Aim.
llvm::ArrayRef<llvm::StringLiteral> aimNames();
inline llvm::StringRef name(Aim At) { return aimNames()[unsigned(At)]; }

/// How llc is to be run on a function.
struct Recipe {
  std::vector<std::string> Passes;
  /// LLVM's own, as `-name` or `-name=value`.
  std::vector<std::string> Options;

  /// The options and then -run-pass, as llc and `regproof check` take them.
  std::vector<std::string> arguments() const;
};

} // namespace regproof::fuzz

#endif
