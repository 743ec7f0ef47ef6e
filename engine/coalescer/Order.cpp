#include "engine/coalescer/Order.h"

using namespace llvm;

namespace regproof::engine {

std::vector<MachineInstr *> orderCopies(const Numbering &Slots,
                                        const MachineLoopInfo &Loops) {
  const BlockGraph &Graph = Slots.graph();
  SmallVector<std::pair<int, BlockId>, 32> Blocks;
  for (BlockId B : seq(Graph.size()))
    Blocks.emplace_back(-int(Loops.getLoopDepth(&Graph.block(B))), B);
  std::sort(Blocks.begin(), Blocks.end());
  std::vector<MachineInstr *> Copies;
  for (auto [Depth, B] : Blocks)
    for (MachineInstr &MI : Graph.block(B))
      if (MI.isCopyLike())
        Copies.push_back(&MI);
  return Copies;
}

} // namespace regproof::engine
