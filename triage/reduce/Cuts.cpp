// Steps for a miscompile, which shows only while a wrong value reaches an
// event, and only over values that are defined. They take out a run of
// instructions and join up the values on each side of it.

#include "compat/CodeGen.h"
#include "triage/edit/Repair.h"
#include "triage/reduce/Shrinks.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace regproof::triage {

/// Takes out of \p Doomed what the rest of \p MBB cannot do without: the frame,
/// the bounds of a call, and the defs of registers that no input can stand for.
static void spareNeeded(MachineBasicBlock &MBB,
                        SmallPtrSetImpl<MachineInstr *> &Doomed) {
  const MachineRegisterInfo &MRI = MBB.getParent()->getRegInfo();
  const TargetInstrInfo &TII = *MBB.getParent()->getSubtarget().getInstrInfo();
  SmallVector<Register> Needed;
  SmallVector<MachineInstr *> Bounds;
  bool KeepsCall = false;
  for (MachineInstr &MI : reverse(MBB)) {
    if (TII.isFrameInstr(MI)) {
      Bounds.push_back(&MI);
      if (!TII.isFrameSetup(MI))
        continue;
      bool Goes = Bounds.size() == 2 && !KeepsCall && Doomed.contains(&MI);
      for (MachineInstr *Bound : std::exchange(Bounds, {}))
        Goes ? void(Doomed.insert(Bound)) : void(Doomed.erase(Bound));
      KeepsCall = false;
      continue;
    }
    size_t Unmet = Needed.size();
    erase_if(Needed, [&](Register R) {
      return MI.definesRegister(R, MRI.getTargetRegisterInfo());
    });
    if (Needed.size() != Unmet || MI.getFlag(MachineInstr::FrameSetup) ||
        MI.getFlag(MachineInstr::FrameDestroy))
      Doomed.erase(&MI);
    if (Doomed.contains(&MI))
      continue;
    KeepsCall |= !Bounds.empty();
    for (const MachineOperand &Use : MI.all_uses())
      if (Register R = Use.getReg();
          R.isPhysical() && !MRI.isReserved(R) &&
          (MRI.getNumVirtRegs() || !MRI.isAllocatable(R)))
        Needed.push_back(R);
  }
  for (MachineInstr *Bound : Bounds)
    Doomed.erase(Bound);
}

/// Has the readers of the result of \p MI read one of its operands.
static void forward(MachineInstr &MI, StandIn Choice) {
  MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  if (Choice == StandIn::Input || MI.isPHI() || MI.getNumExplicitDefs() != 1)
    return;
  Register Result = MI.getOperand(0).getReg();
  if (!Result.isVirtual() || MI.getOperand(0).getSubReg() ||
      !MRI.getRegClassOrNull(Result))
    return;
  auto Uses = to_vector(make_pointer_range(MI.all_uses()));
  if (Choice == StandIn::LastOperand)
    std::ranges::reverse(Uses);
  for (const MachineOperand *Use : Uses) {
    Register R = Use->getReg();
    if (R == Result)
      return;
    if (R.isVirtual() && !Use->isUndef() && MRI.getRegClassOrNull(R) &&
        MRI.constrainRegClass(R, MRI.getRegClass(Result)))
      return MRI.replaceRegWith(Result, R);
  }
}

static bool isUnused(const MachineInstr &MI) {
  const MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  return !MI.isTerminator() && !MI.isCall() && !MI.mayStore() &&
         !MI.isBundled() && !MI.hasUnmodeledSideEffects() &&
         all_of(MI.all_defs(), [&](const MachineOperand &Def) {
           return Def.getReg().isVirtual() ? MRI.use_empty(Def.getReg())
                                           : Def.isDead();
         });
}

static void cut(MachineFunction &MF, ArrayRef<MachineInstr *> Run,
                StandIn Choice) {
  MachineRegisterInfo &MRI = MF.getRegInfo();
  SmallPtrSet<MachineInstr *, 32> Doomed(Run.begin(), Run.end());
  SmallVector<Register> Read;
  auto Erase = [&](MachineInstr &MI) {
    for (const MachineOperand &Use : MI.all_uses())
      if (Use.getReg().isVirtual())
        Read.push_back(Use.getReg());
    compat::forgetCall(MI);
    MI.eraseFromParent();
  };
  for (MachineBasicBlock &MBB : MF) {
    spareNeeded(MBB, Doomed);
    for (MachineInstr &MI : make_early_inc_range(MBB))
      if (Doomed.contains(&MI)) {
        forward(MI, Choice);
        Erase(MI);
      }
  }
  // What only they read goes with them.
  while (!Read.empty())
    if (MachineInstr *Def = MRI.getUniqueVRegDef(Read.pop_back_val());
        Def && isUnused(*Def))
      Erase(*Def);
  if (!MRI.getNumVirtRegs() && MRI.tracksLiveness())
    recomputePhysRegs(MF);
}

std::vector<Shrink> cutShrinks(MachineFunction &MF, unsigned Chunk,
                               StandIn Choice) {
  std::vector<Shrink> All;
  if (Choice == StandIn::Input || MF.getRegInfo().getNumVirtRegs())
    for (std::vector<MachineInstr *> &Run : instrRuns(MF, Chunk))
      All.emplace_back(
          [&MF, Choice, Run = std::move(Run)] { cut(MF, Run, Choice); });
  return All;
}

} // namespace regproof::triage
