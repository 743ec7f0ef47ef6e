// Where a register, some of its lanes or a register unit is live, and with
// which value.

#ifndef REGPROOF_ENGINE_INTERVALS_RANGE_H
#define REGPROOF_ENGINE_INTERVALS_RANGE_H

#include "engine/intervals/Slot.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/MC/LaneBitmask.h"

namespace regproof::engine {

/// One value is live in [Begin, End).
struct LiveSegment {
  CodeSlot Begin;
  CodeSlot End;
  /// The value number: the slot of the def, or for a PHI value the label at
  /// which it is merged. It dominates the segment.
  CodeSlot Value;

  bool isPhiValue() const { return Value.phase() == CodeSlot::Block; }
  /// Whether an instruction writes the value at Begin.
  bool beginsAtDef() const { return Begin == Value && !isPhiValue(); }
  bool isDeadDef() const { return End.phase() == CodeSlot::Dead; }
  bool operator==(const LiveSegment &) const = default;
};

/// An immutable view of sorted, disjoint segments.
class Range : public llvm::ArrayRef<LiveSegment> {
public:
  using ArrayRef::ArrayRef;
  Range(ArrayRef Segments) : ArrayRef(Segments) {}

  /// The segments that end after \p S.
  Range after(CodeSlot S) const {
    return {llvm::partition_point(
                *this, [S](const LiveSegment &Seg) { return Seg.End <= S; }),
            end()};
  }

  /// The segment that holds \p S, if any. A def at \p S has taken effect.
  const LiveSegment *at(CodeSlot S) const {
    Range Rest = after(S);
    return !Rest.empty() && Rest.front().Begin <= S ? Rest.begin() : nullptr;
  }

  /// The segment whose value a read at \p S sees, if any. At the end of a block
  /// that is the value which leaves it.
  const LiveSegment *before(CodeSlot S) const {
    const LiveSegment *Seg = llvm::partition_point(
        *this, [S](const LiveSegment &Seg) { return Seg.End < S; });
    return Seg != end() && Seg->Begin < S ? Seg : nullptr;
  }

  /// Whether anything is live in [Begin, End).
  bool overlaps(CodeSlot Begin, CodeSlot End) const {
    Range Rest = after(Begin);
    return !Rest.empty() && Rest.front().Begin < End;
  }

  /// Whether an instruction strictly between \p Low and \p High writes a value.
  bool hasDefBetween(CodeSlot Low, CodeSlot High) const {
    for (const LiveSegment &Seg : after(Low)) {
      if (Seg.Begin >= High)
        break;
      if (Seg.Begin > Low && Seg.beginsAtDef())
        return true;
    }
    return false;
  }

  /// Whether \p Test holds for each pair of a segment of this and one of
  /// \p Other that overlap. The cost follows the shorter of the two.
  template <typename Fn> bool allOverlaps(Range Other, Fn Test) const {
    for (Range Own = *this; !Own.empty() && !Other.empty();) {
      const LiveSegment &A = Own.front(), &B = Other.front();
      if (A.End <= B.Begin)
        Own = Own.skipTo(B.Begin);
      else if (B.End <= A.Begin)
        Other = Other.skipTo(A.Begin);
      else if (!Test(A, B))
        return false;
      else if (A.End < B.End)
        Own = Own.drop_front();
      else
        Other = Other.drop_front();
    }
    return true;
  }

  bool overlaps(Range Other) const {
    return !allOverlaps(Other, [](auto &, auto &) { return false; });
  }

private:
  /// As after(), if the first segment is not wanted and the second often is.
  Range skipTo(CodeSlot S) const {
    Range Rest = drop_front();
    return Rest.empty() || Rest.front().End > S ? Rest : Rest.after(S);
  }
};

/// The range of lanes that all operands of their register treat alike.
struct LaneRange {
  llvm::LaneBitmask Lanes;
  Range Live;
};

} // namespace regproof::engine

#endif
