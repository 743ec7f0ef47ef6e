// Lowers the instructions that do more than move bits.
//
// A folded memory operand is first split off, as a load before the instruction
// or a store after it. What remains has an entry in the target's table, or is
// an uninterpreted function of its opcode, its operands and, if it loads,
// memory.
//
// Implicit operands beyond the instruction's description are notes on liveness
// if they overlap its real operands. Such a def of a super-register overwrites
// it for liveness, while the hardware keeps the other lanes. Those lanes count
// as undefined, so that code in which the two readings differ is refuted. Once
// the frame exists and all copies are expanded, that holds only within one
// general register: the expansion of a tuple's copy marks its last move in just
// this way, on purpose.

#ifndef REGPROOF_PROVER_LOWER_INSTRUCTIONS_H
#define REGPROOF_PROVER_LOWER_INSTRUCTIONS_H

#include "prover/lower/Context.h"

namespace regproof::prover {

/// Lowers the current instruction. Returns the condition if it is a conditional
/// branch.
std::optional<Condition> lowerInstruction(Context &C);

} // namespace regproof::prover

#endif
