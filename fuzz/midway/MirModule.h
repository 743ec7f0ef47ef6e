// A whole MIR file with one function, read without the checks that a user's
// file gets, and for a machine that exists already.

#ifndef REGPROOF_FUZZ_MIDWAY_MIRMODULE_H
#define REGPROOF_FUZZ_MIDWAY_MIRMODULE_H

#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"

namespace regproof::fuzz {

/// Each member needs those above it.
struct MirModule {
  llvm::LLVMContext Context;
  std::unique_ptr<llvm::Module> IR;
  std::unique_ptr<llvm::MachineModuleInfoWrapperPass> Code;
  llvm::MachineFunction *Function = nullptr;

  /// Null if \p Text is no such file. LLVM's reader may abort instead.
  static std::unique_ptr<MirModule> read(llvm::StringRef Text,
                                         llvm::TargetMachine &Machine);
};

} // namespace regproof::fuzz

#endif
