// Tables whose rows apply to opcodes or registers by name.

#ifndef REGPROOF_TARGETS_PATTERNS_H
#define REGPROOF_TARGETS_PATTERNS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace regproof::targets {

/// Whether one of the space-separated \p Patterns fits all of \p Name, and none
/// that starts with `!` does. They may hold `*`, `?` and sets like `[a-cx]`.
bool matches(llvm::StringRef Name, llvm::StringRef Patterns);

/// What is named by one of the patterns exists only on some subtargets.
struct FeatureRow {
  llvm::StringLiteral Patterns;
  /// As in `-mattr`: `+` and a feature that must be on, or `-` and one that
  /// must be off.
  llvm::StringLiteral Need;
};

} // namespace regproof::targets

#endif
