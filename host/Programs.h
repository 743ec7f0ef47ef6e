// The programs of the LLVM under test.

#ifndef REGPROOF_HOST_PROGRAMS_H
#define REGPROOF_HOST_PROGRAMS_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace regproof::host {

/// Where \p Name is, if that LLVM has it.
std::string llvmProgram(llvm::StringRef Name);

/// Likewise for clang or lld, which a tree for backend work often lacks. Then
/// it is the system's, of the same release or else the one that ci/setup
/// brings.
std::string companionProgram(llvm::StringRef Name);

} // namespace regproof::host

#endif
