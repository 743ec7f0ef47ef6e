// The register tables of the targets that regproof knows.

#ifndef REGPROOF_TARGETS_REGISTERS_H
#define REGPROOF_TARGETS_REGISTERS_H

#include "oracle/snapshot/Target.h"
#include <memory>

namespace llvm {
class Function;
class MachineFunction;
class TargetMachine;
class Triple;
} // namespace llvm

namespace regproof::targets {

/// Whether \p TT has a description of its own.
bool isSupported(const llvm::Triple &TT);

/// x86-64, i386, aarch64, arm, thumb2 or mve, as reports name the target of
/// \p F.
llvm::StringRef targetName(const llvm::TargetMachine &Machine,
                           const llvm::Function &F);

/// The tables for the target of \p MF, built once for each process.
std::shared_ptr<const oracle::Target>
describeTarget(const llvm::MachineFunction &MF);

} // namespace regproof::targets

#endif
