// Tells whether a pass changed a function, far more cheaply than a snapshot
// can. What a pass returns is not believed.

#ifndef REGPROOF_HARNESS_CAPTURE_OUTLINE_H
#define REGPROOF_HARNESS_CAPTURE_OUTLINE_H

#include "llvm/ADT/SmallVector.h"

namespace llvm {
class MachineFunction;
class VirtRegMap;
} // namespace llvm

namespace regproof::harness {

/// A machine function as raw words. They are compared and not hashed, since an
/// unchanged function counts as proved. Only these are ignored:
///   - what serves debuggers and listings: source locations, instruction
///     numbers, call-site and variable tables, names and comment flags;
///   - hints that any code may have: branch weights, hotness, allocation hints;
///   - the IR, but for the function's attributes and convention;
///   - what only the target can read, so no judge does: its MachineFunctionInfo
///     and the inside of its own kinds of pool entry.
class Outline {
public:
  /// \returns whether \p MF differs from what the last call saw.
  bool update(const llvm::MachineFunction &MF);
  /// The same for the registers that \p Assignment, if any, has given out.
  bool update(const llvm::VirtRegMap *Assignment);

private:
  llvm::SmallVector<uint64_t, 0> Words;
};

} // namespace regproof::harness

#endif
