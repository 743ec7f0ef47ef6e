// Gives a regproof for any LLVM.

#ifndef REGPROOF_WORKFLOWS_BUILD_H
#define REGPROOF_WORKFLOWS_BUILD_H

#include "workflows/Installation.h"

namespace regproof::workflows {

/// Builds against \p LLVM, an installation or a build tree, in the cache.
/// \p Target is CMake's. \returns the build's folder. Needs a host::Workspace.
llvm::Expected<std::string> buildAgainst(const Installation &Own,
                                         llvm::StringRef LLVM,
                                         llvm::StringRef Target, unsigned Jobs);

/// A regproof, with what it says of itself.
struct BuiltTool {
  std::string Program;
  /// The release of its LLVM.
  unsigned Major = 0;
  bool HasAssertions = false;
  std::vector<std::string> Targets;
};

/// Fails unless \p Path is an LLVM or a program.
llvm::Error checkToolPath(llvm::StringRef Path);

/// \p Path itself if it is a program. For an LLVM, this regproof if it is built
/// against that, and otherwise one that is built now. Needs a host::Workspace.
llvm::Expected<BuiltTool> toolFor(const Installation &Own, llvm::StringRef Path,
                                  unsigned Jobs);

} // namespace regproof::workflows

#endif
