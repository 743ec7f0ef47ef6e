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

/// Everything that bears on a function's behaviour or liveness, as raw words.
/// They are compared and not hashed, since an unchanged function counts as
/// proved.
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
