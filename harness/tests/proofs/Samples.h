// Random instances of the instructions that have exact meanings.

#ifndef REGPROOF_HARNESS_TESTS_PROOFS_SAMPLES_H
#define REGPROOF_HARNESS_TESTS_PROOFS_SAMPLES_H

#include <random>

namespace regproof::harness::test {

/// The registers that samples address memory with: a pointer, and a small
/// multiple of 64.
std::pair<llvm::MCRegister, llvm::MCRegister>
addressRegisters(const llvm::MachineFunction &MF);

/// The body of a function that runs one instance of \p Opcode on physical
/// registers and returns. One that loads or stores several registers goes
/// through spill slot 0, with its counterpart.
std::string sampleOf(const llvm::MachineFunction &MF, unsigned Opcode,
                     std::mt19937 &Random);

/// 0 if the target has none of this name.
unsigned opcodeNamed(const llvm::MachineFunction &MF, llvm::StringRef Name);

} // namespace regproof::harness::test

#endif
