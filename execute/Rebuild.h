// Writes a snapshot back as MIR, since the function itself is gone by the time
// that its proof fails. The text claims no liveness, so llc loads it whatever
// the pass did to that.

#ifndef REGPROOF_EXECUTE_REBUILD_H
#define REGPROOF_EXECUTE_REBUILD_H

#include "execute/Executable.h"
#include "oracle/snapshot/Snapshot.h"

namespace llvm {
class VirtRegMap;
} // namespace llvm

namespace regproof::execute {

/// What running a function needs besides its snapshot.
struct Surroundings {
  /// Cheap, since it is taken for every proof.
  Surroundings(const llvm::MachineFunction &MF,
               const llvm::VirtRegMap *Assignment);

  struct StackObject {
    int Index;
    int64_t Offset, Size;
    uint64_t Alignment;
  };

  /// Belongs to the target machine, which must outlive this.
  const llvm::TargetSubtargetInfo *Subtarget;
  llvm::SmallVector<StackObject, 0> Stack;
  /// By virtual register; empty if there is no assignment.
  std::vector<llvm::MCRegister> Assigned;

  Processor processor() const;
};

/// Fails, with the reason, for a function that calls or needs anything but
/// registers, its stack and plain globals.
llvm::Expected<MirFunctions> rebuild(const oracle::Snapshot &Code,
                                     const Surroundings &Around);

} // namespace regproof::execute

#endif
