// Tells the differences in a trace that show a fault from those that may only
// show what the prover does not know.
//
// Z3 can make any two uninterpreted terms differ. That means something only if
// both sides run the same instructions and feed them different bits. It means
// nothing if one side has an instruction, or a load at some point in the order
// of stores, that the other lacks: the two might be equal in truth.

#ifndef REGPROOF_PROVER_REFUTE_BLAME_H
#define REGPROOF_PROVER_REFUTE_BLAME_H

#include "prover/refute/Trace.h"

namespace regproof::prover {

class Blame {
public:
  /// Judges the nodes that \p T has now.
  Blame(Trace &T, const Rules &Logic);

  /// Whether a difference between these pieces would be After's fault.
  bool isFault(Piece Before, Piece After);

private:
  bool feedsDifferently(NodeId Before, NodeId After);

  Trace &T;
  /// By node: whether it depends on one that the other side has no match for,
  /// and on a choice of Before's.
  llvm::BitVector Unmatched, Chosen;
  /// By node: whether other arguments might give it the same result.
  llvm::BitVector Excused;
  /// By node: whether it depends on a local object that has only a new number.
  llvm::BitVector Renumbered;
  /// By node: whether it depends on an access that steps its base, by an amount
  /// that is not known.
  llvm::BitVector Stepped;
  /// By node: whether the path depends on it in a way that is not known.
  llvm::BitVector Tested;
  llvm::DenseMap<std::pair<NodeId, NodeId>, bool> Known;
};

} // namespace regproof::prover

#endif
