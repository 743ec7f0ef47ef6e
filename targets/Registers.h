// A target's register tables, as the oracle takes them.

#ifndef REGPROOF_TARGETS_REGISTERS_H
#define REGPROOF_TARGETS_REGISTERS_H

#include "oracle/snapshot/Target.h"
#include "llvm/CodeGen/Register.h"
#include <memory>

namespace llvm {
class Function;
class MachineFunction;
class TargetMachine;
} // namespace llvm

namespace regproof::targets {

/// What reports call the target of \p F, such as x86-64 or thumb2.
llvm::StringRef targetName(const llvm::TargetMachine &Machine,
                           const llvm::Function &F);

/// Null if the target has none.
llvm::Register stackPointerOf(const llvm::MachineFunction &MF);

/// Whether \p MF must keep any part of \p R for its caller.
bool isCalleeSaved(const llvm::MachineFunction &MF, llvm::Register R);

/// The distinct register masks of the calls in \p MF, but for tail calls.
llvm::SmallVector<const uint32_t *, 2>
calleeMasks(const llvm::MachineFunction &MF);

/// The tables for the target of \p MF, built once for each process.
std::shared_ptr<const oracle::Target>
describeTarget(const llvm::MachineFunction &MF);

} // namespace regproof::targets

#endif
