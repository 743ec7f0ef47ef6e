// Loads MIR from strings and proves it, for the tests in this folder.

#ifndef REGPROOF_HARNESS_TESTS_PROOFS_FIXTURE_H
#define REGPROOF_HARNESS_TESTS_PROOFS_FIXTURE_H

#include "harness/input/Load.h"
#include "harness/proof/Prove.h"

namespace regproof::harness::test {

inline const MachineChoice X86{.Triple = "x86_64-linux-gnu"};
inline const MachineChoice I386{.Triple = "i686-linux-gnu",
                                .Features = "+sse2"};
inline const MachineChoice AArch64{.Triple = "aarch64-linux-gnu"};
inline const MachineChoice ARM{.Triple = "armv7a-linux-gnueabihf",
                               .Features = "+neon"};
inline const MachineChoice Thumb2{.Triple = "thumbv7a-linux-gnueabihf",
                                  .Features = "+neon"};
inline const MachineChoice MVE{.Triple = "thumbv8.1m.main-linux-gnueabihf",
                               .CPU = "cortex-m55"};
inline const MachineChoice RV64{.Triple = "riscv64-linux-gnu",
                                .Features = "+m,+d,+c,+zba,+zbb"};
inline const MachineChoice RV32{.Triple = "riscv32-linux-gnu",
                                .Features = "+m,+d,+zba,+zbb"};

/// Ends the test program if \p Text does not load.
LoadedModule loadMir(const MachineChoice &On, std::string Text);

/// A file with one function, `f`. Lines of \p Body may end in `;`, and it need
/// not name its first block. The IR has pointers `%ir.p` and `%ir.q`, and
/// globals `@g`, `@h` and `@callee`. \p Header goes before the body.
std::string mirOf(llvm::StringRef Body, llvm::StringRef Header = "");

std::shared_ptr<const ProofSubject> subjectOf(const llvm::MachineFunction &MF,
                                              bool Runnable = false);

/// Also checks that Z3 accepts each step of a proof.
ProofResult proveBodies(const MachineChoice &On, llvm::StringRef Before,
                        llvm::StringRef After, llvm::StringRef Header = "",
                        bool Runs = false);

} // namespace regproof::harness::test

#endif
