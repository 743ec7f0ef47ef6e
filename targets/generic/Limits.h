// Where LLVM's description of a target stops being enough for a proof.
//
// It does not say what a narrow write leaves in the rest of its register, how a
// value changes on its way to another bank or to the stack, or which reserved
// registers keep what is written to them. A function gets a model only if none
// of that can matter to it.

#ifndef REGPROOF_TARGETS_GENERIC_LIMITS_H
#define REGPROOF_TARGETS_GENERIC_LIMITS_H

#include "llvm/ADT/StringRef.h"
#include <optional>

namespace llvm {
class MachineFunction;
class MachineInstr;
class VirtRegMap;
} // namespace llvm

namespace regproof::targets {

struct Limit {
  /// A static clause.
  llvm::StringRef Reason;
  /// Null for the function as a whole.
  const llvm::MachineInstr *At = nullptr;
};

/// For a function of a generic target, with \p Assignment applied if there is
/// one.
std::optional<Limit> findLimit(const llvm::MachineFunction &MF,
                               const llvm::VirtRegMap *Assignment);

} // namespace regproof::targets

#endif
