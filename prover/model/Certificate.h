// What the search hands to the checker: which points of two programs
// correspond, where stack objects went, which events pair, and what holds. None
// of it is believed.

#ifndef REGPROOF_PROVER_MODEL_CERTIFICATE_H
#define REGPROOF_PROVER_MODEL_CERTIFICATE_H

#include "prover/model/Program.h"

namespace regproof::prover {

enum Side : uint8_t { BeforeSide, AfterSide };

/// Code of Before and of After that runs in step. Each is a list of segments,
/// in which control only goes forwards: a path, or code without events that
/// branches and joins again. A segment may lie in several points, as when a
/// pass has duplicated a tail or merged two.
struct Point {
  llvm::SmallVector<SegmentId, 2> Before, After;
  /// The points that follow.
  llvm::SmallVector<SegmentId, 2> Succs;
  /// Whether each edge to those gets a segment of its own, for what is written
  /// on that way alone. A side that has several ways out to two points needs
  /// that.
  bool SplitsEdges = false;
};

/// Where in After's frame a local object of Before lies.
struct Placement {
  uint32_t Object = NoId;
  uint64_t Offset = 0;
};

/// A place in a frame that is laid out.
struct StackAddress {
  /// From the frame's address, as if realigning the stack moved nothing.
  int64_t Offset = 0;
  /// Whether it lies below the place where the stack was realigned.
  bool IsRealigned = false;

  StackAddress operator+(int64_t Bytes) const {
    return {int64_t(uint64_t(Offset) + Bytes), IsRealigned};
  }
  bool operator==(const StackAddress &) const = default;
};

/// Where a pass that lays out the frame has put things.
struct FrameLayout {
  /// By local object and area of Before, and by spill slot of After.
  std::vector<StackAddress> Locals, Areas, Slots;
};

/// The sizes of the accesses that stand for a load or store, from its address
/// upwards.
struct Resizing {
  NodeId Access = 0;
  llvm::SmallVector<uint8_t, 4> Bytes;
};

/// How to copy two programs so that they have one shape.
struct Recasting {
  /// The first is the entry. Empty if each segment pairs with the one of the
  /// same number.
  std::vector<Point> Points;
  /// By local object of Before. Empty if each is the one of the same number.
  std::vector<Placement> Frame;
  std::optional<FrameLayout> Layout;
  /// Whether Before's objects are to live throughout.
  bool DropsLifetimes = false;
  /// Whether a register that a branch has found equal to a number holds that
  /// number.
  bool HeedsTests = false;
  /// Whether a register that holds a word on every path is extended anew. See
  /// Words.h.
  bool ExtendsWords = false;
  /// Neither of these goes with anything else. See Elements.h and Resize.h.
  bool ByElements = false;
  std::array<std::vector<Resizing>, 2> Resized;

  bool resizes() const { return !Resized[0].empty() || !Resized[1].empty(); }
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
  /// For Algebra: a range of Certificate::Unfolded.
  uint16_t NumUnfolded = 0;
  uint32_t FirstUnfolded = 0;
};

/// It speaks of the programs as a Recasting has made them.
struct Certificate {
  /// By event of After.
  std::vector<Partner> Partners;
  std::vector<Claim> Claims;
  /// The exact operations that a claim by Algebra looks into.
  std::vector<std::pair<Side, NodeId>> Unfolded;

  llvm::ArrayRef<std::pair<Side, NodeId>> unfolded(const Claim &C) const {
    return llvm::ArrayRef(Unfolded).slice(C.FirstUnfolded, C.NumUnfolded);
  }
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
