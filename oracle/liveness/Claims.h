// What an implementation says about liveness, in a form that is neither LLVM's
// nor the engine's, so that one comparison judges both. Flags and live-in lists
// are claims too, but they are part of the snapshot.

#ifndef REGPROOF_ORACLE_LIVENESS_CLAIMS_H
#define REGPROOF_ORACLE_LIVENESS_CLAIMS_H

#include "oracle/snapshot/Snapshot.h"

namespace regproof::oracle {

/// A point in a snapshot. Each block label and each instruction has a position,
/// in layout order, and each position has these phases. A bundle acts at the
/// position of its head. A block ends at the label of the next.
class Slot {
public:
  enum Phase : unsigned {
    Base,         ///< At a label, where merged values begin.
    EarlyClobber, ///< Early-clobber defs, and the reads that they replace.
    Register,     ///< Other reads, then other defs.
    Dead,         ///< Where a def that nothing reads ends.
    Gap,          ///< Before the next position: an erased instruction.
  };

  constexpr Slot() = default;
  static Slot blockBegin(const Snapshot &S, BlockId B) {
    return Slot(S.Blocks[B].Begin + B, Base);
  }
  static Slot blockEnd(const Snapshot &S, BlockId B) {
    return Slot(S.Blocks[B].End + B + 1, Base);
  }
  static Slot at(const Snapshot &S, InstrId I, Phase P) {
    return Slot(S.bundleHead(I) + S.Instrs[I].Parent + 1, P);
  }

  unsigned position() const { return Value / 8; }
  Phase phase() const { return Phase(Value % 8); }
  Slot with(Phase P) const { return Slot(position(), P); }
  auto operator<=>(const Slot &) const = default;

private:
  constexpr Slot(unsigned Position, Phase P) : Value(Position * 8 + P) {}
  unsigned Value = 0;
};

/// One value is live in [Begin, End).
struct ValueSegment {
  Slot Begin;
  Slot End;
  /// Names the value: the slot of its def, or the label at which it is merged.
  Slot Def;

  bool operator==(const ValueSegment &) const = default;
};

/// Sorted, disjoint segments.
using Range = llvm::SmallVector<ValueSegment, 2>;

struct SubRange {
  Lanes Covers;
  Range Segments;

  bool operator==(const SubRange &) const = default;
};

/// Where a virtual register is live. In the main range every def starts a value
/// and a sub-register def without `undef` reads the one before. A sub-range
/// sees only the operands that name its lanes, and an `undef` def of other
/// lanes leaves it undefined. A PHI reads at the end of its predecessor.
struct Interval {
  Reg Register;
  Range Main;
  llvm::SmallVector<SubRange, 0> Subs;

  bool operator==(const Interval &) const = default;
};

/// Where a register unit is live, by its operands. Live-in lists count only at
/// the entry and at landing pads, where they define a value. Call masks do not.
struct UnitRange {
  Unit Id;
  Range Segments;

  bool operator==(const UnitRange &) const = default;
};

struct IntervalClaim {
  /// Sorted by register, with one for each that the snapshot mentions.
  std::vector<Interval> Intervals;
  /// For any number of units.
  std::vector<UnitRange> Units;

  bool operator==(const IntervalClaim &) const = default;
};

/// What LiveVariables holds for a virtual register.
struct VariableClaim {
  Reg Register;
  /// The blocks that it is live through without a def, sorted.
  llvm::SmallVector<BlockId, 2> AliveBlocks;
  /// Its last reads, and its defs that nothing reads.
  llvm::SmallVector<InstrId, 2> Kills;

  bool operator==(const VariableClaim &) const = default;
};

/// The live physical registers, found by stepping back from each block's end.
/// They include pristine registers, but not what the unwinder defines for a
/// landing pad. What is said of reserved ones is ignored.
struct LiveSetClaim {
  /// Indexed by BlockId.
  std::vector<UnitSet> AtEnd;
  /// Indexed by InstrId. A bundle is one step, so only its head's counts.
  std::vector<UnitSet> Before;
};

} // namespace regproof::oracle

#endif
