// Finds the values that are known places in a frame that is laid out: the stack
// pointer or the address of an object, and what is computed from those and
// constants.

#ifndef REGPROOF_PROVER_RECAST_POINTERS_H
#define REGPROOF_PROVER_RECAST_POINTERS_H

#include "prover/model/Flow.h"
#include "prover/recast/Layout.h"

namespace regproof::prover {

class FramePointers {
public:
  /// If \p Code has no frame yet, \p Layout says where its objects will be.
  explicit FramePointers(const Flow &Code, const FrameLayout *Layout = nullptr);

  std::optional<StackAddress> of(Value V) const;
  std::optional<StackAddress> of(NodeId Id) const { return Places[Id]; }
  /// Whether any part of \p V is a part of such a value.
  bool hasBitsOfOne(Value V) const;
  /// What \p Cell holds as \p S starts.
  std::optional<StackAddress> onEntry(SegmentId S, CellId Cell) const;
  std::optional<StackAddress> onEntry(SegmentId S) const {
    return onEntry(S, Stack.StackPointer);
  }
  Realignment realignment() const { return Rounded; }

private:
  using CellPlaces = llvm::SmallDenseMap<CellId, StackAddress, 4>;

  void visit(SegmentId S, CellPlaces &Cells);
  std::optional<StackAddress> compute(NodeId Id, const CellPlaces &Cells);
  void noteRounding(Value V);

  const Program &P;
  const FrameRules &Stack;
  const FrameLayout *Layout;
  unsigned Width;
  /// By segment; empty if it has not been reached.
  std::vector<std::optional<CellPlaces>> Entries;
  /// By node. For a call, it is the stack pointer.
  std::vector<std::optional<StackAddress>> Places;
  /// The first that was seen. Any other gives no known place.
  Realignment Rounded;
};

} // namespace regproof::prover

#endif
