// What the search hands to the checker: which points of two programs
// correspond, where stack objects went, which events pair, and what holds. None
// of it is believed.

#ifndef REGPROOF_PROVER_MODEL_CERTIFICATE_H
#define REGPROOF_PROVER_MODEL_CERTIFICATE_H

#include "prover/model/Program.h"

namespace regproof::prover {

/// Code of Before and of After that runs in step. Each is a path of segments
/// with no branch inside it. A segment may lie in several points, as when a
/// pass has duplicated a tail or merged two.
struct Point {
  llvm::SmallVector<SegmentId, 2> Before, After;
  /// The points that follow, in the order of the last segments' successors.
  llvm::SmallVector<SegmentId, 2> Succs;
};

/// Where in After's frame a local object of Before lies.
struct Placement {
  uint32_t Object = NoId;
  uint64_t Offset = 0;
};

/// The event of Before that an event of After stands for.
struct Partner {
  /// Among the events of the same point.
  uint32_t Position = 0;
  bool IsCommuted = false;
};

/// That bits of After refine bits of Before: wherever both exist, they are
/// equal in each bit that Before defines. With a width of 0 it speaks of all
/// results of two nodes.
struct Relation {
  Piece Before, After;
  bool operator==(const Relation &) const = default;
};

/// Why a relation holds. Checker.h gives the rule for each.
enum class Reason : uint8_t { Operation, Commuted, Pick, Thaw, Join, Algebra };

struct Claim {
  Relation Holds;
  Reason By = Reason::Operation;
  /// For Algebra: how many levels of exact operations to unfold on each side.
  uint8_t BeforeDepth = 0, AfterDepth = 0;
};

struct Certificate {
  /// The first is the entry. Empty if each segment pairs with the one of the
  /// same number. The other members speak of the programs as these cut them.
  std::vector<Point> Points;
  /// By local object of Before.
  std::vector<Placement> Frame;
  /// By event of After.
  std::vector<Partner> Partners;
  std::vector<Claim> Claims;
};

/// Finds claims by the nodes that they relate.
class ClaimIndex {
public:
  /// \p Claims must outlive this.
  explicit ClaimIndex(llvm::ArrayRef<Claim> Claims);

  /// Calls \p Test for the claims on two nodes until it returns true, and
  /// returns whether it did.
  bool any(NodeId Before, NodeId After,
           llvm::function_ref<bool(const Claim &)> Test) const;

private:
  llvm::ArrayRef<Claim> Claims;
  /// The last claim on two nodes, and for each claim the one before it.
  llvm::DenseMap<std::pair<NodeId, NodeId>, uint32_t> Last;
  std::vector<uint32_t> Previous;
};

/// Whether \p C names only what the programs have, and each of its claims has
/// the form that its reason needs. Says nothing of whether it is true.
bool isWellFormed(const Certificate &C, const Program &Before,
                  const Program &After);

} // namespace regproof::prover

#endif
