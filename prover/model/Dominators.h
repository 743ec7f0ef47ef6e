// Dominators and dominance frontiers of a program's segments.

#ifndef REGPROOF_PROVER_MODEL_DOMINATORS_H
#define REGPROOF_PROVER_MODEL_DOMINATORS_H

#include "prover/model/Program.h"

namespace regproof::prover {

class Dominators {
public:
  /// Every segment must be reachable.
  explicit Dominators(llvm::ArrayRef<Segment> Segments);

  /// True also if the two are one.
  bool dominates(SegmentId A, SegmentId B) const {
    return Tree[B].Rank - Tree[A].Rank < Tree[A].Size;
  }
  /// A position in a preorder of the tree.
  unsigned rank(SegmentId S) const { return Tree[S].Rank; }
  /// The immediate dominator; the entry's is the entry.
  SegmentId parent(SegmentId S) const { return Tree[S].Parent; }
  llvm::ArrayRef<SegmentId> frontier(SegmentId S) const {
    return Tree[S].Frontier;
  }
  llvm::ArrayRef<SegmentId> reversePostOrder() const { return Order; }

private:
  struct TreeNode {
    SegmentId Parent = NoId;
    unsigned Rank = 0;
    unsigned Size = 1;
    llvm::SmallVector<SegmentId, 2> Frontier;
  };

  void findParents(llvm::ArrayRef<Segment> Segments);

  std::vector<TreeNode> Tree;
  std::vector<SegmentId> Order;
};

} // namespace regproof::prover

#endif
