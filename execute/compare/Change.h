// What a pass has changed, as far as the text of the two sides tells.

#ifndef REGPROOF_EXECUTE_COMPARE_CHANGE_H
#define REGPROOF_EXECUTE_COMPARE_CHANGE_H

#include "oracle/snapshot/Snapshot.h"

namespace regproof::execute {

/// What one side has and the other lacks.
struct SideChange {
  std::vector<oracle::BlockId> Blocks;
  /// Those of their instructions that are new or gone, or else that have moved.
  std::vector<oracle::InstrId> Instrs;
};

/// Flags of liveness and the numbers of blocks count for nothing.
SideChange changeOf(const oracle::Snapshot &Own, const oracle::Snapshot &Other);

} // namespace regproof::execute

#endif
