// The live intervals of one function.
//
// A range is solved when first asked for and kept until its register changes.
// So an edit costs what the registers that it touches cost, and a client pays
// nothing for registers that it never looks at. No kill or dead flag is
// believed.

#ifndef REGPROOF_ENGINE_INTERVALS_LIVENESS_H
#define REGPROOF_ENGINE_INTERVALS_LIVENESS_H

#include "engine/intervals/Mentions.h"
#include "llvm/Support/Allocator.h"
#include <optional>

namespace regproof::engine {

/// A call's register mask.
struct MaskSite {
  CodeSlot At;
  const uint32_t *Mask;
};

/// Each Range that this hands out stays readable for as long as this lives, and
/// describes the function as it was then.
class Liveness {
public:
  explicit Liveness(const llvm::MachineFunction &MF);
  Liveness(const Liveness &) = delete;
  Liveness &operator=(const Liveness &) = delete;

  const llvm::MachineFunction &function() const { return MF; }
  const Numbering &slots() const { return Slots; }

  /// Counts how often the function was numbered anew. Slots of different
  /// generations cannot be compared.
  unsigned generation() const { return Generation; }

  Mentions mentions(llvm::Register Reg) const { return {Reg, MRI, Slots}; }

  /// The main range of a virtual register.
  Range range(llvm::Register Reg);
  Range range(const Mentions &All);

  /// The sub-ranges of a virtual register. Together they hold all its lanes.
  llvm::ArrayRef<LaneRange> laneRanges(const Mentions &All);

  /// The ranges of all register units, by unit. Live-in lists count only at the
  /// entry and at landing pads, and call masks do not count. A reserved unit
  /// has an empty range.
  llvm::ArrayRef<Range> unitRanges();

  /// The call masks, in layout order.
  llvm::ArrayRef<MaskSite> masks();

  /// The physical registers that each call within \p Live preserves.
  llvm::BitVector preservedAcross(Range Live);

  /// The range that the sorted \p Events give.
  Range solve(llvm::ArrayRef<RangeEvent> Events) {
    return keep(Solver.solve(Events));
  }

  /// A copy of \p Items that lives as long as this.
  template <typename T> llvm::ArrayRef<T> keep(llvm::ArrayRef<T> Items) {
    return Items.empty() ? llvm::ArrayRef<T>() : Items.copy(Arena);
  }

  /// To be called when operands of \p Reg were added, removed or altered. Its
  /// range then extends to new reads, with PHI values where several defs reach
  /// them, and shrinks to the reads that remain.
  void changed(llvm::Register Reg);

  /// To be called when a physical operand or a call mask came, went or moved.
  void changedPhysical() { Units.clear(); }

  /// The next four keep the numbering true and leave ranges to changed().
  /// @{
  void inserted(llvm::MachineInstr &MI);
  void removing(const llvm::MachineInstr &MI) { Slots.remove(MI); }
  void replacing(const llvm::MachineInstr &Old, llvm::MachineInstr &New) {
    Slots.replace(Old, New);
  }
  /// \p MBB is new and lies on an edge that left the block before it. Ranges
  /// that were live there are taken care of.
  void inserted(llvm::MachineBasicBlock &MBB);
  /// @}

private:
  struct RegInterval {
    std::optional<Range> Main;
    /// Empty until solved.
    llvm::ArrayRef<LaneRange> Lanes;
  };

  RegInterval &interval(llvm::Register Reg);
  void solvePhysical();
  void renumber();

  const llvm::MachineFunction &MF;
  const llvm::MachineRegisterInfo &MRI;
  Numbering Slots;
  RangeSolver Solver;
  unsigned Generation = 0;
  llvm::BumpPtrAllocator Arena;
  /// By virtual register index.
  std::vector<RegInterval> Intervals;
  /// Empty until solved, which also fills Masks.
  std::vector<Range> Units;
  std::vector<MaskSite> Masks;
};

} // namespace regproof::engine

#endif
