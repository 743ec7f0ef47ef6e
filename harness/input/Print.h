// Writes machine functions back as text.

#ifndef REGPROOF_HARNESS_INPUT_PRINT_H
#define REGPROOF_HARNESS_INPUT_PRINT_H

#include <string>

namespace llvm {
class MachineFunction;
class MachineModuleInfo;
} // namespace llvm

namespace regproof::harness {

/// \p MF and its module as a MIR file, without what the reader would infer.
std::string printMir(const llvm::MachineFunction &MF,
                     const llvm::MachineModuleInfo &Info);

} // namespace regproof::harness

#endif
