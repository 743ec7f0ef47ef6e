// Compiles a module to an object file as llc does, with no observer, and with
// the later passes switched off if so asked.

#ifndef REGPROOF_HARNESS_PIPELINE_EMIT_H
#define REGPROOF_HARNESS_PIPELINE_EMIT_H

#include "llvm/Support/Error.h"

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace regproof::harness {

struct BackendPass {
  std::string Name;
  bool IsMachinePass = false;
};

/// In their order, with those that plugins and -insert-after add.
llvm::Expected<std::vector<BackendPass>>
backendPasses(llvm::TargetMachine &Machine);

/// Only the first \p Working of the backend's passes work as usual. The rest do
/// what they do on an `optnone` function, and loaded ones do not run.
/// \returns the bytes of the object file.
llvm::Expected<std::string>
emitObject(llvm::Module &M, llvm::TargetMachine &Machine, size_t Working);

} // namespace regproof::harness

#endif
