// Edits that make a function fit to be finished and run, and keep what it does.

#ifndef REGPROOF_EXECUTE_FINISH_EDITS_H
#define REGPROOF_EXECUTE_FINISH_EDITS_H

#include "execute/Object.h"
#include "llvm/ADT/APInt.h"

namespace llvm {
class MachineFunction;
class Module;
class VirtRegMap;
} // namespace llvm

namespace regproof::execute {

/// Drops debug instructions, lifetime markers and what a faulty pass may have
/// got wrong of liveness, and puts in the registers of \p Assignment, if any.
void makePlain(llvm::MachineFunction &MF, const llvm::VirtRegMap *Assignment);

/// Gives the local objects addresses that do not depend on what is spilled,
/// unless there is a frame already. \returns those whose addresses are known.
std::vector<PlacedLocal> settleLocals(llvm::MachineFunction &MF);

/// Moves the function into \p Own, under \p Name, with the tables of its block
/// addresses. Whatever else it names, itself included, is left undefined.
void moveInto(llvm::Module &Own, llvm::MachineFunction &MF,
              llvm::StringRef Name);

} // namespace regproof::execute

#endif
