// Judges each machine pass inside llc or clang, as they compile.

#ifndef REGPROOF_HARNESS_PLUGIN_INBUILD_H
#define REGPROOF_HARNESS_PLUGIN_INBUILD_H

#include <string>

namespace llvm {
class TargetPassConfig;
namespace legacy {
class PassManagerBase;
} // namespace legacy
} // namespace llvm

namespace regproof::harness {

/// Adds probes to a pipeline that is about to be built. They print each error
/// and change nothing. If \p ReportFolder is not empty, each module leaves a
/// JSON report there.
void checkInBuild(llvm::legacy::PassManagerBase &Passes,
                  llvm::TargetPassConfig &Config, std::string ReportFolder);

} // namespace regproof::harness

#endif
