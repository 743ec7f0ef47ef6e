// What comes with the program: the corpus, the maker of real code, and the
// source from which to build against another LLVM.

#ifndef REGPROOF_WORKFLOWS_INSTALLATION_H
#define REGPROOF_WORKFLOWS_INSTALLATION_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace regproof::workflows {

/// The options of ci/real-code. An empty list stands for its default.
struct RealCodeChoice {
  std::vector<std::string> Targets, Levels, Programs;
};

struct Installation {
  /// This regproof.
  std::string Program;
  /// share/regproof, which is laid out as a checkout.
  std::string Data;
  /// Keeps real code and builds from run to run.
  std::string Cache;

  /// The files of the corpus whose RUN line has gone wrong in some LLVM.
  llvm::Expected<std::vector<std::string>> corpus() const;
  /// The folders of small functions from which fuzzing starts.
  std::vector<std::string> seeds() const;
  /// Makes what is missing, as bitcode that release \p Major reads, and gives
  /// the paths. Needs a host::Workspace.
  llvm::Expected<std::vector<std::string>>
  realCode(const RealCodeChoice &Choice, unsigned Major) const;
  /// A folder of the cache that is for \p Key alone.
  std::string cacheFor(llvm::StringRef Purpose, const llvm::Twine &Key) const;
};

/// The targets that can be fuzzed, and that the LLVM under test has.
std::vector<std::string> availableTargets();

/// Real code is compiled by Debian's clang of this release, or an older one.
constexpr unsigned NewestClang = 22;

} // namespace regproof::workflows

#endif
