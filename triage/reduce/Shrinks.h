// The ways in which a function can be made smaller. None keeps behaviour; the
// reducer keeps those after which the input is valid and the finding is there.

#ifndef REGPROOF_TRIAGE_REDUCE_SHRINKS_H
#define REGPROOF_TRIAGE_REDUCE_SHRINKS_H

#include <functional>
#include <string>
#include <vector>

namespace llvm {
class Function;
class MachineFunction;
class MachineInstr;
class Module;
} // namespace llvm

namespace regproof::triage {

/// Applying one invalidates the others.
using Shrink = std::function<void()>;

/// The larger steps come first. Runs of \p Chunk instructions go at once.
std::vector<Shrink> exitShrinks(llvm::MachineFunction &MF);
std::vector<Shrink> blockShrinks(llvm::MachineFunction &MF);
std::vector<Shrink> instrShrinks(llvm::MachineFunction &MF, unsigned Chunk);
std::vector<Shrink> operandShrinks(llvm::MachineFunction &MF);

/// All but the terminators, in runs of \p Chunk, from the end.
std::vector<std::vector<llvm::MachineInstr *>>
instrRuns(llvm::MachineFunction &MF, unsigned Chunk);

/// What takes the place of a value whose def goes: a new input of the function,
/// which keeps values apart, or an operand, which passes a wrong one on.
enum class StandIn { Input, FirstOperand, LastOperand };
std::vector<Shrink> cutShrinks(llvm::MachineFunction &MF, unsigned Chunk,
                               StandIn Choice);

/// Each makes one path of the blocks that hold a run of \p Chunk instructions,
/// by the forward edges that skip the least or, with \p Skips, the most.
std::vector<Shrink> pathShrinks(llvm::MachineFunction &MF, unsigned Chunk,
                                bool Skips);

/// Drops debug information and all that ties \p MF to the body of its IR
/// function, and then that body.
void detachFromIR(llvm::MachineFunction &MF);

/// Erases from the module of \p MF what neither it nor its IR refers to.
void pruneModule(llvm::MachineFunction &MF);

/// For where LLVM cannot read back its own MIR.
std::vector<Shrink> irShrinks(llvm::Function &F, unsigned Chunk);
void pruneModule(llvm::Function &Kept);

/// \p M as IR, without the name of the file that it came from.
std::string textOf(llvm::Module &M);

} // namespace regproof::triage

#endif
