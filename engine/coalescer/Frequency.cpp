// One unit of flow enters the header of each loop, innermost first. If a share
// p comes back, the header runs 1 / (1 - p) times for each entry. The function
// is then treated as the outermost loop.

#include "engine/coalescer/Frequency.h"
#include "compat/Probability.h"

using namespace llvm;

namespace regproof::engine {
namespace {

/// Keeps deep nests of loops finite.
constexpr float MostRuns = 1e20F;

class Estimator {
public:
  explicit Estimator(const BlockGraph &Graph);

  void scaleLoop(const MachineLoop &Loop);
  std::vector<float> finish() {
    spread(Order);
    return std::move(Flow);
  }

private:
  /// Sends one unit through \p Region, which is in reverse postorder.
  /// \returns how much of it comes back to the first block.
  float spread(ArrayRef<BlockId> Region);

  const BlockGraph &Graph;
  /// The reachable blocks in reverse postorder, and the place of each in that.
  SmallVector<BlockId, 64> Order, Rank;
  SmallVector<float, 64> Scale;
  std::vector<float> Flow;
};

} // namespace

Estimator::Estimator(const BlockGraph &Graph)
    : Graph(Graph), Rank(Graph.size()), Scale(Graph.size(), 1),
      Flow(Graph.size()) {
  SmallVector<std::pair<BlockId, ArrayRef<BlockId>>, 32> Path{
      {0, Graph.succs(0)}};
  Rank[0] = 1;
  while (!Path.empty()) {
    auto &[B, Rest] = Path.back();
    if (Rest.empty()) {
      Order.push_back(B);
      Path.pop_back();
      continue;
    }
    BlockId Succ = Rest.front();
    Rest = Rest.drop_front();
    if (!std::exchange(Rank[Succ], 1))
      Path.emplace_back(Succ, Graph.succs(Succ));
  }
  std::reverse(Order.begin(), Order.end());
  for (auto [Place, B] : enumerate(Order))
    Rank[B] = Place;
}

float Estimator::spread(ArrayRef<BlockId> Region) {
  for (BlockId B : Region)
    Flow[B] = 0;
  Flow[Region.front()] = 1;
  float Returned = 0;
  for (BlockId B : Region) {
    Flow[B] = std::min(Flow[B] * Scale[B], MostRuns);
    const MachineBasicBlock &MBB = Graph.block(B);
    // Asking for a probability that is not known takes linear time.
    bool IsEven = MBB.succ_size() == 1 || !MBB.hasSuccessorProbabilities();
    for (MachineBasicBlock::const_succ_iterator Edge = MBB.succ_begin();
         Edge != MBB.succ_end(); ++Edge) {
      float Share =
          IsEven ? 1.0F / MBB.succ_size()
                 : float(compat::edgeProbability(MBB, Edge).getNumerator()) /
                       BranchProbability::getDenominator();
      if (BlockId Succ = Graph.id(**Edge); Succ == Region.front())
        Returned += Flow[B] * Share;
      else if (Rank[Succ] > Rank[B])
        Flow[Succ] += Flow[B] * Share;
    }
  }
  return Returned;
}

void Estimator::scaleLoop(const MachineLoop &Loop) {
  for (const MachineLoop *Inner : Loop)
    scaleLoop(*Inner);
  SmallVector<BlockId, 32> Region;
  for (const MachineBasicBlock *MBB : Loop.blocks())
    Region.push_back(Graph.id(*MBB));
  std::sort(Region.begin(), Region.end(),
            [&](BlockId A, BlockId B) { return Rank[A] < Rank[B]; });
  // A loop without an exit has to count for something finite.
  constexpr float LeastExitShare = 1.0F / 4096;
  Scale[Region.front()] = 1 / std::max(1 - spread(Region), LeastExitShare);
}

std::vector<float> estimateFrequencies(const BlockGraph &Graph,
                                       const MachineLoopInfo &Loops) {
  Estimator Estimate(Graph);
  for (const MachineLoop *Loop : Loops)
    Estimate.scaleLoop(*Loop);
  return Estimate.finish();
}

} // namespace regproof::engine
