// What it takes to write a function for a target, beyond what the target's own
// descriptions say.

#ifndef REGPROOF_TARGETS_DIALECTS_H
#define REGPROOF_TARGETS_DIALECTS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace regproof::targets {

struct Dialect {
  /// As targetName gives it.
  llvm::StringLiteral Name;
  llvm::StringLiteral Triple;
  llvm::StringLiteral Features;
  /// Matches the backend's opcodes that belong to another instruction set.
  llvm::StringLiteral ForeignOpcodes;
  /// One line of MIR each: a copy of the first argument, a pointer, to %0; a
  /// call of @g; a return; a read of the condition flags or, if there are none,
  /// a branch that compares registers; a copy from each reserved register that
  /// code may name; loads and stores through %0, whose offset is the step from
  /// one element to the next; and any computations whose immediates cannot be
  /// guessed.
  llvm::StringLiteral Samples;
  /// How many operands after the base register the offset stands, if an
  /// access has one.
  unsigned OffsetAfterBase;
  /// The sub-register index whose defs zero the rest; empty if none.
  llvm::StringLiteral ZeroingSubReg;
  /// Whether a branch condition names the flags register after its code.
  bool ConditionNamesFlags;
  /// The target's own passes that use or update live physical registers.
  llvm::StringLiteral LatePasses;
  /// A sub-register index that is legal only beside registers of special
  /// classes, and so is left out.
  llvm::StringLiteral AvoidedSubReg = "";
  /// If given, patterns for the only opcodes to use beside those of the
  /// samples.
  llvm::StringLiteral OnlyOpcodes = "";
  /// Patterns for opcodes that neither instruction selection nor a pass makes.
  llvm::StringLiteral ExoticOpcodes = "";
  /// Patterns for sub-register indices into which LLVM copies only if the rest
  /// is undefined, since the copy may or may not clear it.
  llvm::StringLiteral ClearingSubRegs = "";
};

llvm::ArrayRef<Dialect> dialects();

/// Null if there is none of that name.
const Dialect *findDialect(llvm::StringRef Name);

} // namespace regproof::targets

#endif
