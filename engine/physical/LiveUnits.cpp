#include "engine/physical/LiveUnits.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetLowering.h"

using namespace llvm;

namespace regproof::engine {

LiveUnits::LiveUnits(const MachineFunction &MF)
    : MRI(MF.getRegInfo()), TRI(*MRI.getTargetRegisterInfo()),
      Live(TRI.getNumRegUnits()), Pristine(Live), Restored(Live) {
  if (const Function &F = MF.getFunction(); F.hasPersonalityFn()) {
    const TargetLowering &TLI = *MF.getSubtarget().getTargetLowering();
    for (Register Reg :
         {TLI.getExceptionPointerRegister(F.getPersonalityFn()),
          TLI.getExceptionSelectorRegister(F.getPersonalityFn())})
      if (Reg)
        FromUnwinder.push_back(Reg.asMCReg());
  }
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  if (!Frame.isCalleeSavedInfoValid())
    return;
  for (const MCPhysReg *Reg = MRI.getCalleeSavedRegs(); Reg && *Reg; ++Reg)
    forEachUnit(TRI, *Reg, [&](unsigned Unit) { Pristine.set(Unit); });
  for (const CalleeSavedInfo &Saved : Frame.getCalleeSavedInfo())
    forEachUnit(TRI, Saved.getReg(), [&](unsigned Unit) {
      // What the prologue saves for its own ends is nothing to the caller.
      if (Pristine.test(Unit) && Saved.isRestored())
        Restored.set(Unit);
      Pristine.reset(Unit);
    });
}

void LiveUnits::add(MCRegister Reg, LaneBitmask Lanes) {
  auto Set = [&](unsigned Unit) { Live.set(Unit); };
  if (Lanes.all())
    forEachUnit(TRI, Reg, Set);
  else
    forEachUnit(TRI, Reg, Lanes, Set);
}

void LiveUnits::remove(MCRegister Reg) {
  forEachUnit(TRI, Reg, [&](unsigned Unit) { Live.reset(Unit); });
}

bool LiveUnits::overlaps(MCRegister Reg) const {
  bool Found = false;
  forEachUnit(TRI, Reg, [&](unsigned Unit) { Found |= Live[Unit]; });
  return Found;
}

bool LiveUnits::isAvailable(MCRegister Reg) const {
  return !MRI.isReserved(Reg) && !overlaps(Reg);
}

void LiveUnits::addListed(const MachineBasicBlock &MBB) {
  if (MRI.tracksLiveness())
    for (const auto &In : MBB.liveins())
      add(In.PhysReg, In.LaneMask);
}

void LiveUnits::enterAtTop(const MachineBasicBlock &MBB) {
  Live = Pristine;
  addListed(MBB);
}

void LiveUnits::enterAtEnd(const MachineBasicBlock &MBB) {
  Live = Pristine;
  // Landing pads first: the unwinder, not this block, defines some of theirs.
  for (const MachineBasicBlock *Succ : MBB.successors())
    if (Succ->isEHPad()) {
      addListed(*Succ);
      for (MCRegister Reg : FromUnwinder)
        remove(Reg);
    }
  for (const MachineBasicBlock *Succ : MBB.successors())
    if (Succ->getNumber() >= 0 && !Succ->isEHPad())
      addListed(*Succ);
  if (endsInReturn(MBB))
    addRestored();
}

const BitVector &LiveUnits::clobberedBy(const uint32_t *Mask) {
  if (std::exchange(LastMask, Mask) != Mask)
    LastClobbered = clobberedUnits(TRI, Mask);
  return LastClobbered;
}

void LiveUnits::removeWritten(const MachineInstr &MI) {
  forEachBundleOperand(MI, [&](const MachineOperand &MO) {
    if (MO.isRegMask())
      Live.reset(clobberedBy(MO.getRegMask()));
    else if (isPhysical(MO) && MO.isDef())
      remove(MO.getReg());
  });
}

void LiveUnits::addRead(const MachineInstr &MI) {
  forEachBundleOperand(MI, [&](const MachineOperand &MO) {
    if (isPhysical(MO) && MO.isUse() && MO.readsReg())
      add(MO.getReg());
  });
}

void LiveUnits::stepForward(const MachineInstr &MI,
                            SmallVectorImpl<MCRegister> *Clobbered) {
  forEachBundleOperand(MI, [&](const MachineOperand &MO) {
    if (isPhysical(MO) && MO.isKill())
      remove(MO.getReg());
  });
  if (Clobbered)
    forEachBundleOperand(MI, [&](const MachineOperand &MO) {
      if (isPhysical(MO) && MO.isDef())
        Clobbered->push_back(MO.getReg());
      if (MO.isRegMask())
        for (unsigned Unit : clobberedBy(MO.getRegMask()).set_bits())
          if (Live[Unit])
            Clobbered->push_back(rootOf(TRI, Unit));
    });
  removeWritten(MI);
  forEachBundleOperand(MI, [&](const MachineOperand &MO) {
    if (isPhysical(MO) && MO.isDef() && !MO.isDead())
      add(MO.getReg());
  });
}

bool leavesAt(const MachineInstr &MI, const MachineBasicBlock &Succ) {
  return (Succ.isEHPad() && MI.isCall()) ||
         (Succ.isInlineAsmBrIndirectTarget() &&
          MI.getOpcode() == TargetOpcode::INLINEASM_BR);
}

bool endsInReturn(const MachineBasicBlock &MBB) {
  auto Last = MBB.getLastNonDebugInstr();
  return Last != MBB.end() && Last->isReturn();
}

} // namespace regproof::engine
