// What the model says of the stack frame.
//
// Until the frame is laid out, the stack pointer has a meaning only in a call
// sequence: it is the address of the arguments, which is a symbol, plus what is
// yet to be pushed. If a function moves the stack pointer in any other way, the
// bounds of its sequences are uninterpreted.

#ifndef REGPROOF_PROVER_LOWER_FRAMES_H
#define REGPROOF_PROVER_LOWER_FRAMES_H

#include "prover/lower/Context.h"

namespace regproof::prover {

/// Fills in the program's objects and its rules, before anything is lowered.
void describeFrame(Context &C);

/// Returns false, and writes nothing, unless the current instruction is a bound
/// of a call sequence that has a meaning.
bool lowerCallFrame(Context &C);
/// For a way out of a call sequence.
void endCallSequence(Context &C);

/// Whether a callee may pop more or less than this function was given.
bool resizesArguments(const llvm::MachineFunction &MF);

/// Whether \p F or its module has the attribute or flag called \p Name.
bool demands(const llvm::Function &F, llvm::StringRef Name);

} // namespace regproof::prover

#endif
