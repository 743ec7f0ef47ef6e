// The ways in which a function can be made smaller. None keeps behaviour; the
// reducer keeps those after which the input is valid and the finding is there.

#ifndef REGPROOF_TRIAGE_REDUCE_SHRINKS_H
#define REGPROOF_TRIAGE_REDUCE_SHRINKS_H

#include <functional>
#include <vector>

namespace llvm {
class Function;
class MachineFunction;
} // namespace llvm

namespace regproof::triage {

/// Applying one invalidates the others.
using Shrink = std::function<void()>;

/// The larger steps come first. Runs of \p Chunk instructions go at once.
std::vector<Shrink> exitShrinks(llvm::MachineFunction &MF);
std::vector<Shrink> blockShrinks(llvm::MachineFunction &MF);
std::vector<Shrink> instrShrinks(llvm::MachineFunction &MF, unsigned Chunk);
std::vector<Shrink> operandShrinks(llvm::MachineFunction &MF);

/// Drops debug information and all that ties \p MF to the body of its IR
/// function, and then that body.
void detachFromIR(llvm::MachineFunction &MF);

/// Erases from the module of \p MF what neither it nor its IR refers to.
void pruneModule(llvm::MachineFunction &MF);

/// For where LLVM cannot read back its own MIR.
std::vector<Shrink> irShrinks(llvm::Function &F, unsigned Chunk);
void pruneModule(llvm::Function &Kept);

} // namespace regproof::triage

#endif
