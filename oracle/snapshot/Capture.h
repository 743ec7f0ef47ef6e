// Ties a snapshot to the machine function that it was taken from.

#ifndef REGPROOF_ORACLE_SNAPSHOT_CAPTURE_H
#define REGPROOF_ORACLE_SNAPSHOT_CAPTURE_H

#include "oracle/snapshot/Snapshot.h"

namespace llvm {
class MachineBasicBlock;
class MachineInstr;
} // namespace llvm

namespace regproof::oracle {

/// A snapshot and what each of its parts was made from. The pointers hold only
/// until the function next changes; the snapshot holds for ever.
struct Capture {
  std::shared_ptr<const Snapshot> Code;
  /// Indexed by InstrId and BlockId.
  std::vector<const llvm::MachineInstr *> Instrs;
  std::vector<const llvm::MachineBasicBlock *> Blocks;
  /// Indexed by LLVM's block number.
  std::vector<BlockId> BlockIds;
};

} // namespace regproof::oracle

#endif
