// One machine function from a string, for the tests in this folder.

#ifndef REGPROOF_HARNESS_TESTS_CAPTURE_PARSED_H
#define REGPROOF_HARNESS_TESTS_CAPTURE_PARSED_H

#include "harness/input/Load.h"
#include "llvm/CodeGen/MachineFunction.h"

namespace regproof::harness {

class ParsedFunction {
  LoadedModule Loaded;

  static LoadedModule load(const MachineChoice &On, llvm::StringRef Mir) {
    initializeLLVM();
    return llvm::ExitOnError()(
        loadModule({"test.mir", Source::MIR, Mir.str()}, On));
  }

public:
  ParsedFunction(const MachineChoice &On, llvm::StringRef Mir)
      : Loaded(load(On, Mir)),
        MF(Loaded.machineFunction(Loaded.Functions.front())) {}

  /// Of the entry block.
  llvm::MachineInstr &instr(unsigned Index) const {
    return *std::next(MF.front().begin(), Index);
  }

  llvm::MachineFunction &MF;
};

} // namespace regproof::harness

#endif
