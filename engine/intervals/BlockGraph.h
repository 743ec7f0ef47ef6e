// The control-flow graph in flat arrays, with blocks numbered in layout order.
// Each live range walks it, and LLVM's blocks are too large to walk that often.

#ifndef REGPROOF_ENGINE_INTERVALS_BLOCKGRAPH_H
#define REGPROOF_ENGINE_INTERVALS_BLOCKGRAPH_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/CodeGen/MachineFunction.h"

namespace regproof::engine {

using BlockId = unsigned;

class BlockGraph {
public:
  explicit BlockGraph(const llvm::MachineFunction &MF);

  unsigned size() const { return Blocks.size(); }
  BlockId id(const llvm::MachineBasicBlock &MBB) const {
    return Ids[MBB.getNumber()];
  }
  llvm::MachineBasicBlock &block(BlockId B) const { return *Blocks[B]; }
  llvm::ArrayRef<BlockId> preds(BlockId B) const {
    return {Preds.data() + FirstPred[B], Preds.data() + FirstPred[B + 1]};
  }
  llvm::ArrayRef<BlockId> succs(BlockId B) const {
    return {Succs.data() + FirstSucc[B], Succs.data() + FirstSucc[B + 1]};
  }

  /// Whether some path from the entry leads to each block.
  bool isAllReachable() const { return AllReachable; }

private:
  void derivePreds();
  unsigned countReachable() const;

  llvm::SmallVector<llvm::MachineBasicBlock *, 32> Blocks;
  /// By LLVM's block number.
  llvm::SmallVector<BlockId, 32> Ids;
  llvm::SmallVector<unsigned, 32> FirstPred, FirstSucc;
  llvm::SmallVector<BlockId, 48> Preds, Succs;
  bool AllReachable;
};

} // namespace regproof::engine

#endif
