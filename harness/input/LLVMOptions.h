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

/// The option of LLVM or of a plugin that \p Word names, if any.
llvm::cl::Option *findOption(llvm::StringRef Word);

/// Sets that option, which must exist. \returns whether it took the value.
bool setOption(llvm::StringRef Word);

/// Whether that option is set. Outside any ScopedOptions, the user has set it.
bool isSet(llvm::StringRef Word);

/// Whether \p Word is one of those that a MachineChoice holds.
bool isMachineOption(llvm::StringRef Word);

/// Whether \p Word is an option of LLVM or of a plugin, other than the choice
/// of the machine and of the passes. It may do anything: see OptionFilter.h.
bool isBackendOption(llvm::StringRef Word);

/// Takes the options that exist now for LLVM's and the program's own.
void noteBuiltInOptions();

/// Whether \p Word is an option that has been registered since.
bool isPluginOption(llvm::StringRef Word);

/// Whether \p Word is an option whose value must be the next word.
bool needsValue(llvm::StringRef Word);

/// The options that run only a part of the backend.
constexpr llvm::StringLiteral PipelineLimits[] = {"start-before", "start-after",
                                                  "stop-before", "stop-after"};
bool isPipelineLimit(llvm::StringRef Word);

} // namespace regproof::harness

#endif
