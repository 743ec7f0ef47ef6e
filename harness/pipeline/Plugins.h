// Users' own passes, loaded from shared objects.

#ifndef REGPROOF_HARNESS_PIPELINE_PLUGINS_H
#define REGPROOF_HARNESS_PIPELINE_PLUGINS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace regproof::harness {

llvm::Error loadPlugin(const std::string &Path);

/// The machine passes that plugins have brought. Where the user has \p Named
/// some of them to be run, only those.
std::vector<std::string> pluginPasses(llvm::ArrayRef<std::string> Named = {});

} // namespace regproof::harness

#endif
