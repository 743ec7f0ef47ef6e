// Turns a machine function into the prover's model of it.

#ifndef REGPROOF_PROVER_LOWER_LOWER_H
#define REGPROOF_PROVER_LOWER_LOWER_H

#include "oracle/snapshot/Capture.h"
#include "prover/model/Program.h"
#include <optional>

namespace llvm {
class MachineFunction;
class VirtRegMap;
} // namespace llvm

namespace regproof::targets {
struct FloatStack;
} // namespace regproof::targets

namespace regproof::prover {

/// Why a function has no model.
struct Obstacle {
  /// A short stable tag, and a clause.
  llvm::StringRef Rule, Reason;
  InstrId At = NoId;
};

/// Whether instruction selection has finished: \p Code has none of GlobalISel's
/// generic instructions and registers, and no register that is yet to get a
/// def.
bool isSelected(const oracle::Snapshot &Code);

/// Fills empty \p P, all but its memory operands. Virtual registers that
/// \p Assignment maps live in physical ones. After an obstacle, \p P is
/// useless. With \p Floats, their registers have all their precision.
std::optional<Obstacle> lower(const llvm::MachineFunction &MF,
                              const oracle::Capture &Captured,
                              const llvm::VirtRegMap *Assignment, Program &P,
                              const targets::FloatStack *Floats = nullptr);

} // namespace regproof::prover

#endif
