// Breaks a machine function in the ways that a faulty pass would, and mends it
// again.

#ifndef REGPROOF_HARNESS_TESTS_PROOFS_CORRUPTIONS_H
#define REGPROOF_HARNESS_TESTS_PROOFS_CORRUPTIONS_H

#include "llvm/CodeGen/VirtRegMap.h"
#include <functional>
#include <random>

namespace regproof::harness::test {

/// Puts the function back as it was. Empty if nothing was changed.
using Repair = std::function<void()>;

/// Where a corruption strikes.
struct Victim {
  llvm::MachineInstr &MI;
  /// Null unless an allocator's result is pending.
  llvm::VirtRegMap *Assignment;
  std::mt19937 &Random;
};

struct Corruption {
  llvm::StringRef Name;
  /// Does nothing where it does not fit.
  Repair (*Apply)(const Victim &);
};

/// For the passes on registers, and for the others.
llvm::ArrayRef<Corruption> corruptions();
llvm::ArrayRef<Corruption> lateCorruptions();

/// Strikes a random instruction that \p How fits, if there is one.
Repair corruptSomewhere(llvm::MachineFunction &MF, const Corruption &How,
                        llvm::VirtRegMap *Assignment, std::mt19937 &Random);

} // namespace regproof::harness::test

#endif
