// Users' own passes, loaded from shared objects.

#ifndef REGPROOF_HARNESS_PIPELINE_PLUGINS_H
#define REGPROOF_HARNESS_PIPELINE_PLUGINS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace regproof::harness {

llvm::Error loadPlugin(const std::string &Path);

/// The names of the passes that plugins have registered.
llvm::ArrayRef<std::string> pluginPasses();

} // namespace regproof::harness

#endif
