// Lets a plugin see each pass as it joins a pipeline.

#ifndef REGPROOF_HARNESS_PLUGIN_REDIRECT_H
#define REGPROOF_HARNESS_PLUGIN_REDIRECT_H

namespace llvm {
class TargetPassConfig;
namespace legacy {
class PassManagerBase;
} // namespace legacy
} // namespace llvm

namespace regproof::harness {

/// From now on \p Config adds its passes to \p To.
void redirectPasses(llvm::TargetPassConfig &Config,
                    llvm::legacy::PassManagerBase &To);

} // namespace regproof::harness

#endif
