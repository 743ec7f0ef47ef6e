// What the operands of a virtual register do to it and to its lanes.

#ifndef REGPROOF_ENGINE_INTERVALS_MENTIONS_H
#define REGPROOF_ENGINE_INTERVALS_MENTIONS_H

#include "engine/intervals/RangeSolver.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

namespace regproof::engine {

/// The phase at which \p MO is read or written. A read that is tied to an
/// early-clobber def ends where that begins.
inline CodeSlot::SlotPhase phaseOf(const llvm::MachineOperand &MO) {
  const llvm::MachineOperand *Def = &MO;
  if (MO.isUse() && MO.isTied()) {
    const llvm::MachineInstr &MI = *MO.getParent();
    Def = &MI.getOperand(MI.findTiedOperandIdx(MO.getOperandNo()));
  }
  return Def->isEarlyClobber() ? CodeSlot::EarlyClobber : CodeSlot::Register;
}

/// An operand, and where it takes effect. For an input of a PHI that is the end
/// of the predecessor.
struct RegMention {
  llvm::MachineOperand *Op;
  CodeSlot At;
  BlockId Block;
};

/// \p MO must not belong to a debug instruction.
RegMention mentionOf(llvm::MachineOperand &MO, const Numbering &Slots);

/// The operands of one virtual register outside debug instructions, in layout
/// order, with reads before defs. Changing them does not disturb iteration.
class Mentions : public llvm::SmallVector<RegMention, 16> {
public:
  Mentions(llvm::Register Reg, const llvm::MachineRegisterInfo &MRI,
           const Numbering &Slots);

  llvm::Register reg() const { return Reg; }
  /// The lanes of the register.
  llvm::LaneBitmask lanes() const { return AllLanes; }
  /// The lanes that \p MO names.
  llvm::LaneBitmask lanes(const llvm::MachineOperand &MO) const {
    return MO.getSubReg()
               ? AllLanes & TRI.getSubRegIndexLaneMask(MO.getSubReg())
               : AllLanes;
  }
  bool hasSubRegs() const { return HasSubRegs; }
  bool hasSubRegDefs() const { return HasSubRegDefs; }

  /// The coarsest parts of the register that no operand divides.
  llvm::SmallVector<llvm::LaneBitmask> parts() const;

  /// Appends the events of the whole register: each def writes it, and a
  /// sub-register def without `undef` first reads it.
  void wholeEvents(llvm::SmallVectorImpl<RangeEvent> &Events) const;

  /// Appends the events of \p Part, one of parts(). An `undef` def of other
  /// lanes undefines it.
  void laneEvents(llvm::LaneBitmask Part,
                  llvm::SmallVectorImpl<RangeEvent> &Events) const;

private:
  const llvm::TargetRegisterInfo &TRI;
  llvm::Register Reg;
  llvm::LaneBitmask AllLanes;
  bool HasSubRegs = false, HasSubRegDefs = false;
};

/// Appends \p E and keeps \p Events sorted, if it is at most a few out of
/// place.
inline void addEvent(llvm::SmallVectorImpl<RangeEvent> &Events, RangeEvent E) {
  Events.push_back(E);
  for (RangeEvent *It = &Events.back(); It != Events.begin() && *It < It[-1];
       --It)
    std::swap(*It, It[-1]);
}

} // namespace regproof::engine

#endif
