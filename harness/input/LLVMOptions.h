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

/// The option that \p Word names, if LLVM or a plugin has one.
llvm::cl::Option *findOption(llvm::StringRef Word);

} // namespace regproof::harness

#endif
