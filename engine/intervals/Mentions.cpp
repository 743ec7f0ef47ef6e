#include "engine/intervals/Mentions.h"

using namespace llvm;

namespace regproof::engine {

/// The block that \p MO comes from, if it is an input of a PHI.
static const MachineBasicBlock *incomingBlock(const MachineOperand &MO) {
  const MachineInstr &MI = *MO.getParent();
  if (!MI.isPHI() || MO.isDef() || MO.getOperandNo() + 1 == MI.getNumOperands())
    return nullptr;
  const MachineOperand &From = MI.getOperand(MO.getOperandNo() + 1);
  return From.isMBB() && From.getMBB()->getNumber() >= 0 ? From.getMBB()
                                                         : nullptr;
}

RegMention mentionOf(MachineOperand &MO, const Numbering &Slots) {
  if (const MachineBasicBlock *Pred = incomingBlock(MO))
    return {&MO, Slots.end(*Pred), Slots.graph().id(*Pred)};
  const MachineInstr &MI = *MO.getParent();
  return {&MO, Slots.slot(MI).with(phaseOf(MO)),
          Slots.graph().id(*MI.getParent())};
}

Mentions::Mentions(Register Reg, const MachineRegisterInfo &MRI,
                   const Numbering &Slots)
    : TRI(*MRI.getTargetRegisterInfo()), Reg(Reg) {
  const TargetRegisterClass *RC = MRI.getRegClassOrNull(Reg);
  AllLanes = RC ? RC->getLaneMask() : LaneBitmask::getAll();
  for (MachineOperand &MO : MRI.reg_operands(Reg))
    if (!MO.getParent()->isDebugInstr()) {
      push_back(mentionOf(MO, Slots));
      HasSubRegs |= MO.getSubReg() != 0;
      HasSubRegDefs |= MO.getSubReg() && MO.isDef();
    }
  auto Precedes = [](const RegMention &A, const RegMention &B) {
    return A.At != B.At ? A.At < B.At : A.Op->isDef() < B.Op->isDef();
  };
  if (!std::is_sorted(begin(), end(), Precedes))
    std::sort(begin(), end(), Precedes);
}

SmallVector<LaneBitmask> Mentions::parts() const {
  SmallVector<LaneBitmask> Parts{AllLanes};
  for (const RegMention &M : *this) {
    if (!M.Op->getSubReg())
      continue;
    LaneBitmask Named = lanes(*M.Op);
    for (unsigned Index : seq<unsigned>(Parts.size()))
      if (LaneBitmask Part = Parts[Index];
          (Part & Named).any() && (Part & ~Named).any()) {
        Parts[Index] = Part & Named;
        Parts.push_back(Part & ~Named);
      }
  }
  return Parts;
}

void Mentions::wholeEvents(SmallVectorImpl<RangeEvent> &Events) const {
  for (const RegMention &M : *this) {
    if (M.Op->readsReg())
      addEvent(Events, {M.At, M.Block, RangeEvent::Read});
    if (M.Op->isDef())
      Events.push_back({M.At, M.Block, RangeEvent::Write});
  }
}

void Mentions::laneEvents(LaneBitmask Part,
                          SmallVectorImpl<RangeEvent> &Events) const {
  for (const RegMention &M : *this) {
    if ((lanes(*M.Op) & Part).none()) {
      if (M.Op->isDef() && M.Op->isUndef())
        addEvent(Events, {M.At, M.Block, RangeEvent::Undefine});
    } else if (M.Op->isDef()) {
      Events.push_back({M.At, M.Block, RangeEvent::Write});
    } else if (M.Op->readsReg()) {
      Events.push_back({M.At, M.Block, RangeEvent::Read});
    }
  }
}

} // namespace regproof::engine
