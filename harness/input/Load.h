// Parses a source into a module, and into machine functions if it is MIR. Bad
// input can make LLVM abort or overflow its stack here, so this runs in
// workers.

#ifndef REGPROOF_HARNESS_INPUT_LOAD_H
#define REGPROOF_HARNESS_INPUT_LOAD_H

#include "harness/input/Machine.h"
#include "harness/input/Source.h"
#include "harness/input/SourceSpelling.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

namespace regproof::harness {

struct LoadedFunction {
  llvm::Function *Definition = nullptr;
  /// An unnamed function goes by its place in the file, as in `#3`.
  std::string Name;
  /// Where it begins in the source, from 1; 0 if unknown.
  unsigned Line = 0;
  /// Empty unless the source is MIR.
  SourceSpelling Spelling;
};

/// Each member needs those above it.
struct LoadedModule {
  std::unique_ptr<llvm::LLVMContext> Context;
  std::unique_ptr<llvm::TargetMachine> Machine;
  std::unique_ptr<llvm::Module> IR;
  /// Holds the machine functions, until a pass manager takes it over.
  std::unique_ptr<llvm::MachineModuleInfoWrapperPass> MachineCode;
  /// Those with a body, in the file's order. Never empty.
  std::vector<LoadedFunction> Functions;
  std::string Path;
  /// As targetName gives it.
  std::string Target;
  bool IsMir = false;

  llvm::MachineFunction &machineFunction(const LoadedFunction &F) const {
    return *MachineCode->getMMI().getMachineFunction(*F.Definition);
  }
};

/// Accepts MIR that LLVM's verifier would reject.
llvm::Expected<LoadedModule> loadModule(const Source &From,
                                        const MachineChoice &Given);

llvm::Expected<LoadedModule> loadFile(llvm::StringRef Path,
                                      const MachineChoice &Given);

/// Sends the errors that LLVM reports through \p Context to \p Handle, and
/// drops its warnings and remarks.
void onLLVMError(llvm::LLVMContext &Context,
                 std::function<void(const llvm::DiagnosticInfo &)> Handle);

std::string messageOf(const llvm::DiagnosticInfo &Info);

} // namespace regproof::harness

#endif
