// One visit to each copy that joining has left.
//
// Solving a large register anew after each of its copies would take quadratic
// time. So a sweep works on the ranges that it first saw, and remembers where
// its own edits have made them false. A copy that needs such a place waits for
// the next sweep. A range that has merely become too long stays safe to use.

#ifndef REGPROOF_ENGINE_COALESCER_REMOVE_SWEEP_H
#define REGPROOF_ENGINE_COALESCER_REMOVE_SWEEP_H

#include "engine/coalescer/Copy.h"
#include "engine/edits/Editor.h"

namespace regproof::engine {

class Sweep {
public:
  explicit Sweep(Editor &E) : E(E) {}

  Editor &E;

  Range range(llvm::Register Reg) { return E.live().range(Reg); }

  /// Whether range(Reg) still tells the truth from \p First to \p Last.
  bool isCurrent(llvm::Register Reg, CodeSlot First, CodeSlot Last) const;
  bool isCurrent(llvm::Register Reg, CodeSlot At) const {
    return isCurrent(Reg, At, At);
  }

  /// To be called before \p Reg gains or loses a value from \p First to \p
  /// Last.
  void willEdit(llvm::Register Reg, CodeSlot First, CodeSlot Last);

  /// Numbers \p MI, a new copy.
  void inserted(llvm::MachineInstr &MI);
  /// The copies that this sweep has made.
  llvm::ArrayRef<llvm::MachineInstr *> newCopies() const { return NewCopies; }

  /// The instruction that wrote the value of \p Seg, if it is a copy with the
  /// operands of \p Like.
  llvm::MachineInstr *definingCopy(const LiveSegment *Seg,
                                   const Copy &Like) const;

private:
  llvm::DenseMap<llvm::Register, llvm::SmallVector<LiveSegment, 1>> Edited;
  llvm::SmallVector<llvm::MachineInstr *> NewCopies;
};

/// Visits the instructions, debug ones too, from where \p Seg begins to where
/// it ends, both included. Stops, and returns false, when \p Visit does.
bool allInstrsIn(Editor &E, const LiveSegment &Seg,
                 llvm::function_ref<bool(llvm::MachineInstr &)> Visit);

} // namespace regproof::engine

#endif
