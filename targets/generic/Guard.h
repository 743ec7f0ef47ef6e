// The value that a stack protector compares.

#ifndef REGPROOF_TARGETS_GENERIC_GUARD_H
#define REGPROOF_TARGETS_GENERIC_GUARD_H

#include "llvm/IR/GlobalValue.h"

namespace llvm {
class MachineInstr;
} // namespace llvm

namespace regproof::targets {

/// The variable that a LOAD_STACK_GUARD reads, which only its memory operand
/// names. Null unless that is a plain one, whose address is in the GOT
/// just if it is not `dso_local`.
const llvm::GlobalValue *guardOf(const llvm::MachineInstr &MI);

} // namespace regproof::targets

#endif
