// Small edits that suit machine code at any point of the backend. They change
// what a function computes, but keep what later passes count on: its control
// flow, its frame, its calls and its fixed sequences.

#ifndef REGPROOF_FUZZ_MIDWAY_PERTURB_H
#define REGPROOF_FUZZ_MIDWAY_PERTURB_H

#include "fuzz/generate/Random.h"

namespace llvm {
class MachineFunction;
} // namespace llvm

namespace regproof::fuzz {

/// Exchanges, repeats and erases a few instructions, and changes their inputs.
void perturb(llvm::MachineFunction &MF, Random &Dice);

} // namespace regproof::fuzz

#endif
