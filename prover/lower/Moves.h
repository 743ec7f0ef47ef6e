// The target-independent instructions that only move bits.

#ifndef REGPROOF_PROVER_LOWER_MOVES_H
#define REGPROOF_PROVER_LOWER_MOVES_H

#include "prover/lower/Context.h"

namespace regproof::prover {

/// Lowers the current instruction if it is one of them.
bool lowerMove(Context &C);

/// Lowers the bundle of copies from \p First up to \p End, which all read
/// before any writes.
void lowerParallelCopies(Context &C, oracle::InstrId First,
                         oracle::InstrId End);

/// The PHIs of a function, indexed so that a join with many edges stays cheap.
class PhiInputs {
public:
  explicit PhiInputs(const oracle::Snapshot &Code);
  /// Lowers the PHIs of \p To as parallel copies on the edge from \p From.
  void lower(Context &C, oracle::BlockId From, oracle::BlockId To) const;

private:
  /// By PHI and predecessor: the operand that it reads.
  llvm::DenseMap<std::pair<oracle::InstrId, oracle::BlockId>, unsigned> ByEdge;
};

/// Gives the current instruction's implicit defs \p Defs the meaning that
/// liveness gives them: what they cover and the instruction does not read
/// becomes undefined. Call it after the reads and before the writes.
void overwriteImplicitly(Context &C,
                         llvm::ArrayRef<const llvm::MachineOperand *> Defs);

} // namespace regproof::prover

#endif
