// Sets LLVM's global options from a place other than the command line.

#ifndef REGPROOF_HARNESS_INPUT_LLVMOPTIONS_H
#define REGPROOF_HARNESS_INPUT_LLVMOPTIONS_H

#include "llvm/Support/CommandLine.h"

namespace regproof::harness {

/// Holds options of the forms `-name` and `-name=value` while it lives. It
/// leaves alone one that is already set, by the user for instance.
class ScopedOptions {
public:
  explicit ScopedOptions(llvm::ArrayRef<std::string> Words);
  ScopedOptions(const ScopedOptions &) = delete;
  ScopedOptions &operator=(const ScopedOptions &) = delete;
  ~ScopedOptions();

private:
  llvm::SmallVector<llvm::cl::Option *> Set;
};

/// Whether \p Word is an option of LLVM or of a plugin that can change what the
/// backend does. The target, the passes to run, and what is printed, written or
/// loaded are not among those.
bool isBackendOption(llvm::StringRef Word);

/// Whether \p Word is an option whose value must be the next word.
bool needsValue(llvm::StringRef Word);

/// The options that run only a part of the backend.
constexpr llvm::StringLiteral PipelineLimits[] = {"start-before", "start-after",
                                                  "stop-before", "stop-after"};
bool isPipelineLimit(llvm::StringRef Word);

} // namespace regproof::harness

#endif
