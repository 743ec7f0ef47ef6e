// Rules and checks of legality that several targets have a use for.

#ifndef REGPROOF_TARGETS_GENERIC_CHECKS_H
#define REGPROOF_TARGETS_GENERIC_CHECKS_H

#include "targets/Inspection.h"

namespace regproof::targets {

inline constexpr LegalityRule MissingFeature{
    "missing-feature", Policy::Illegal,
    "an instruction needs what the subtarget does not provide", true};
inline constexpr LegalityRule BadImmediate{
    "bad-immediate", Policy::Illegal,
    "an immediate does not fit its instruction", true};
inline constexpr LegalityRule SymbolForm{"symbol-form", Policy::Doubtful,
                                         "a symbol is addressed in a new way",
                                         true};
inline constexpr LegalityRule NotModelled{
    "unmodelled", Policy::Unmodelled,
    "the function has something that the prover does not model"};
inline constexpr LegalityRule SharedRegister{
    "shared-register", Policy::Doubtful,
    "an access names one register twice, which its encoding may forbid"};

/// For an opcode that depends on more than its operands say.
void checkUnmodelled(Inspection &In, const llvm::MachineInstr &MI);
/// For one that does something else than the model says.
void checkUntrue(Inspection &In, const llvm::MachineInstr &MI);
/// For one that is relative to itself if a number stands in place of its
/// symbol.
void checkOwnAddress(Inspection &In, const llvm::MachineInstr &MI);
/// For an access that may update its base, or has a register tied in some other
/// way.
void checkTiedApart(Inspection &In, const llvm::MachineInstr &MI);
/// Whether an instruction for which \p Heeds holds may read the flags as \p MI
/// leaves them.
bool mayReadFlags(const Inspection &In, const llvm::MachineInstr &MI,
                  llvm::function_ref<bool(const llvm::MachineInstr &)> Heeds);
/// For an instruction that keeps some flags, though LLVM says it defines all.
/// \p Heeds says whether a reader of the flags may look at those.
void checkKeptFlags(Inspection &In, const llvm::MachineInstr &MI,
                    llvm::function_ref<bool(const llvm::MachineInstr &)> Heeds);
/// Gives the markers of Windows' prologues and epilogues their checks.
void describeWindowsUnwind(llvm::StringRef Name, OpcodeFacts &Facts);

/// Whether \p MI becomes code.
bool emits(const llvm::MachineInstr &MI);
/// The nearest instruction in the block of \p MI that emits code; null if none
/// does.
const llvm::MachineInstr *nextEmitted(const llvm::MachineInstr &MI);
const llvm::MachineInstr *previousEmitted(const llvm::MachineInstr &MI);

/// Whether padding may stand between \p MBB and the block above it, or the
/// function's own label.
bool mayBePadded(const llvm::MachineBasicBlock &MBB);

/// For an instruction that acts on the next one, as a prefix does.
void checkGluedToNext(Inspection &In, const llvm::MachineInstr &MI);
/// For one that must stay first in its block, if it is.
void checkStaysFirst(Inspection &In, const llvm::MachineInstr &MI);

/// Whether \p MO is an argument that a statepoint or patchpoint passes on. It
/// is explicit, but the callee's convention decides its register.
bool isWrappedArgument(const llvm::MachineOperand &MO);

/// A key for an opcode with its physical registers and immediates.
llvm::hash_code spellingOf(const Inspection &In, const llvm::MachineInstr &MI);

/// Gives a branch its OpcodeFacts::Reach, and the check that goes with it.
void limitReach(unsigned Bits, OpcodeFacts &Facts);

/// Gives an opcode its part in a pair of exclusive accesses, and the check that
/// goes with it.
void describeExclusive(RegionEdge Part, OpcodeFacts &Facts);

} // namespace regproof::targets

#endif
