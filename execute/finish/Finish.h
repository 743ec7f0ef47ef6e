// Takes a machine function from any point in the backend to an object file that
// can be run.

#ifndef REGPROOF_EXECUTE_FINISH_FINISH_H
#define REGPROOF_EXECUTE_FINISH_FINISH_H

#include "execute/Object.h"
#include "oracle/snapshot/Capture.h"
#include "llvm/Support/Error.h"

namespace llvm {
class MachineFunction;
class VirtRegMap;
} // namespace llvm

namespace regproof::execute {

/// Fills in \p Result, whose name and processor must be set. If \p Only is set,
/// the code is just that instruction.
///
/// This wrecks the function, its module and LLVM's options, so it is for a
/// process that ends afterwards.
llvm::Error finish(llvm::MachineFunction &MF, const oracle::Capture &C,
                   const llvm::VirtRegMap *Assignment, oracle::OperandRef Only,
                   Object &Result);

} // namespace regproof::execute

#endif
