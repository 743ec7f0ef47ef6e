// What differs between the LLVM releases that regproof builds against: the keys
// of a MIR file that another release prints and this one rejects. No header
// shows most of them, so these switches go by version.

#ifndef REGPROOF_COMPAT_MIR_H
#define REGPROOF_COMPAT_MIR_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Config/llvm-config.h"

namespace regproof::compat {

/// Whether a frame has lists of save and restore points, or one of each.
constexpr bool ListsSavePoints = LLVM_VERSION_MAJOR >= 22;
constexpr bool HasRegisterFlags = LLVM_VERSION_MAJOR >= 20;
/// Whether a 0 comes before its source.
constexpr bool SubregToRegHasImmediate = LLVM_VERSION_MAJOR < 23;

/// A key that only some releases have.
struct MirKey {
  llvm::StringLiteral Name;
  /// The first release that has it, and the first that no longer does.
  int Since, Until = INT_MAX;
  /// What the others call it, if anything.
  llvm::StringLiteral OtherName = "";
  /// Whether the others work it out for themselves. If not, it may be dropped
  /// only where it says nothing.
  bool IsInferred = false;

  constexpr bool isForeign() const {
    return LLVM_VERSION_MAJOR < Since || LLVM_VERSION_MAJOR >= Until;
  }
};

constexpr MirKey ChangingMirKeys[] = {
    {"hasEHCatchret", 0, 21, "hasEHContTarget"},
    {"hasEHContTarget", 21, INT_MAX, "hasEHCatchret"},
    {.Name = "noPhis", .Since = 20, .IsInferred = true},
    {.Name = "isSSA", .Since = 20, .IsInferred = true},
    {.Name = "noVRegs", .Since = 20, .IsInferred = true},
    {.Name = "hasFakeUses", .Since = 20, .IsInferred = true},
    {.Name = "hasStackFrame", .Since = 22, .IsInferred = true},
    {.Name = "framePointerPolicy", .Since = 23, .IsInferred = true},
    {"calledGlobals", 20},
    {"stackSizeSVE", 21, 22},
    {"stackSizeZPR", 22},
    {"stackSizePPR", 22},
};

} // namespace regproof::compat

#endif
