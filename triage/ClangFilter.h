// Decides which flags of a clang command may be taken from a file. A stranger
// may have written it, so a flag passes only if it is known to do nothing but
// choose the language or the code.

#ifndef REGPROOF_TRIAGE_CLANGFILTER_H
#define REGPROOF_TRIAGE_CLANGFILTER_H

#include "harness/input/RunLine.h"

namespace regproof::triage {

struct FilteredFlags {
  harness::Command Kept;
  /// Each with its value. The input, and what only says which file to make of
  /// it, are in neither list.
  std::vector<std::string> Dropped;
};

/// \p Clang is a command of the driver, or one that starts with -cc1.
FilteredFlags filterClangFlags(const harness::Command &Clang);

inline bool isFrontendCommand(const harness::Command &Clang) {
  return !Clang.Words.empty() && Clang.Words.front() == "-cc1";
}

} // namespace regproof::triage

#endif
