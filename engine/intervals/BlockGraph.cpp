#include "engine/intervals/BlockGraph.h"
#include <numeric>

using namespace llvm;

namespace regproof::engine {

BlockGraph::BlockGraph(const MachineFunction &MF) : Ids(MF.getNumBlockIDs()) {
  Blocks.reserve(Ids.size());
  for (const MachineBasicBlock &MBB : MF) {
    Ids[MBB.getNumber()] = size();
    Blocks.push_back(const_cast<MachineBasicBlock *>(&MBB));
  }

  FirstSucc.reserve(size() + 1);
  Succs.reserve(2 * size());
  for (const MachineBasicBlock &MBB : MF) {
    FirstSucc.push_back(Succs.size());
    // A faulty pass can leave an edge to a block that it has removed.
    for (const MachineBasicBlock *Succ : MBB.successors())
      if (unsigned(Succ->getNumber()) < Ids.size())
        Succs.push_back(id(*Succ));
  }
  FirstSucc.push_back(Succs.size());
  derivePreds();
  AllReachable = countReachable() == size();
}

/// A counting sort of the edges by their target.
void BlockGraph::derivePreds() {
  FirstPred.assign(FirstSucc.size(), 0);
  for (BlockId Succ : Succs)
    ++FirstPred[Succ];
  std::partial_sum(FirstPred.begin(), FirstPred.end(), FirstPred.begin());
  Preds.resize_for_overwrite(Succs.size());
  for (BlockId B = size(); B--;)
    for (BlockId Succ : succs(B))
      Preds[--FirstPred[Succ]] = B;
}

unsigned BlockGraph::countReachable() const {
  if (!size())
    return 0;
  SmallVector<bool, 256> Seen(size());
  SmallVector<BlockId, 64> Reached{0};
  Seen[0] = true;
  for (unsigned Next = 0; Next != Reached.size(); ++Next)
    for (BlockId Succ : succs(Reached[Next]))
      if (!std::exchange(Seen[Succ], true))
        Reached.push_back(Succ);
  return Reached.size();
}

} // namespace regproof::engine
