// What differs between the LLVM releases that regproof builds against: the keys
// of a MIR file that another release prints and this one rejects.

#ifndef REGPROOF_COMPAT_MIR_H
#define REGPROOF_COMPAT_MIR_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Config/llvm-config.h"
#include <array>

namespace regproof::compat {

/// Whether a frame has lists of save and restore points, or one of each.
constexpr bool ListsSavePoints = LLVM_VERSION_MAJOR >= 22;
constexpr bool HasRegisterFlags = LLVM_VERSION_MAJOR >= 22;

// RenamedMirKeys holds each foreign name and ours. This release works out the
// InferredMirKeys for itself, and has no counterpart of the ForeignMirKeys.
#if LLVM_VERSION_MAJOR >= 22
constexpr llvm::StringRef RenamedMirKeys[][2] = {
    {"hasEHCatchret", "hasEHContTarget"}};
constexpr std::array<llvm::StringRef, 0> InferredMirKeys;
constexpr llvm::StringRef ForeignMirKeys[] = {"stackSizeSVE"};
#else
constexpr llvm::StringRef RenamedMirKeys[][2] = {
    {"hasEHContTarget", "hasEHCatchret"}};
constexpr llvm::StringRef InferredMirKeys[] = {"noPhis", "isSSA", "noVRegs",
                                               "hasFakeUses", "hasStackFrame"};
constexpr llvm::StringRef ForeignMirKeys[] = {"calledGlobals", "stackSizeSVE",
                                              "stackSizeZPR", "stackSizePPR"};
#endif

} // namespace regproof::compat

#endif
