// Ways from virtual registers to physical ones that need no liveness analysis,
// since that may be what is under test.

#ifndef REGPROOF_EXECUTE_FINISH_ASSIGN_H
#define REGPROOF_EXECUTE_FINISH_ASSIGN_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/CodeGen/Register.h"

namespace llvm {
class MachineFunction;
class MachineInstr;
} // namespace llvm

namespace regproof::execute {

/// Puts in the registers that \p PhysOf knows. As the rewriter does, it says
/// with a note which lanes a def leaves undefined.
void assign(llvm::MachineInstr &MI,
            llvm::function_ref<llvm::MCRegister(llvm::Register)> PhysOf);

/// The fast allocator spills much, and LLVM may be unable to spill a class that
/// has no legal type, as a `qpr` without NEON. If a leaf has one, and registers
/// enough, this gives each value its own. \returns whether it did.
bool assignIfUnspillable(llvm::MachineFunction &MF);

/// Makes a copy of \p MI, with physical registers, all that \p MF runs.
/// \returns null if there are not enough registers.
llvm::MachineInstr *isolate(llvm::MachineFunction &MF,
                            const llvm::MachineInstr &MI);

/// Has each undefined virtual register loaded from a slot that nothing writes.
/// It would else hold some earlier value, which a run could not vary.
void loadUndefinedValues(llvm::MachineFunction &MF);

/// Drops the live-ins that a landing pad does not read. The fast allocator
/// would put a value into such a register, and then not reload it.
void dropUnreadLiveIns(llvm::MachineFunction &MF);

} // namespace regproof::execute

#endif
