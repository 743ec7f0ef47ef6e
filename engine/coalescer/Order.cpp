#include "engine/coalescer/Order.h"
#include "engine/coalescer/Frequency.h"

using namespace llvm;

namespace regproof::engine {

std::vector<WeightedCopy> orderCopies(const BlockGraph &Graph,
                                      const MachineLoopInfo &Loops) {
  std::vector<float> Frequency = estimateFrequencies(Graph, Loops);
  SmallVector<std::pair<float, BlockId>, 32> Blocks;
  for (BlockId B : seq(Graph.size()))
    Blocks.emplace_back(-Frequency[B], B);
  std::sort(Blocks.begin(), Blocks.end());

  // A copy that never runs still takes room.
  constexpr float SizeCost = 1;
  std::vector<WeightedCopy> Copies;
  for (BlockId B : make_second_range(Blocks))
    for (MachineInstr &MI : Graph.block(B))
      if (MI.isCopyLike())
        Copies.push_back({&MI, Frequency[B] + SizeCost});
  return Copies;
}

} // namespace regproof::engine
