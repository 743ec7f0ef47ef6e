#include "fuzz/edits/Follower.h"
#include "engine/intervals/Mentions.h"
#include "llvm/CodeGen/MachineDominators.h"

using namespace llvm;

namespace regproof::fuzz {

void Follower::gainedReads(Register Reg) {
  SmallVector<SlotIndex> Reads;
  for (const MachineOperand &MO : MRI.use_nodbg_operands(Reg)) {
    // LLVM leaves the division into sub-ranges to its callers.
    if (LIS.getInterval(Reg).hasSubRanges() ||
        (MO.getSubReg() && MRI.shouldTrackSubRegLiveness(Reg))) {
      LIS.removeInterval(Reg);
      LIS.createAndComputeVirtRegInterval(Reg);
      return;
    }
    if (MO.readsReg())
      Reads.push_back(LIS.getInstructionIndex(*MO.getParent())
                          .getRegSlot(engine::phaseOf(MO) ==
                                      engine::CodeSlot::EarlyClobber));
  }
  LIS.extendToIndices(LIS.getInterval(Reg), Reads);
}

void Follower::lostReads(Register Reg) {
  if (MRI.reg_nodbg_empty(Reg))
    LIS.removeInterval(Reg);
  else
    LIS.shrinkToUses(&LIS.getInterval(Reg));
}

void Follower::grew(Register Reg) {
  SmallVector<MachineInstr *> New;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB)
      if (!MI.isDebugOrPseudoInstr() && LIS.isNotInMIMap(MI)) {
        LIS.InsertMachineInstrInMaps(MI);
        New.push_back(&MI);
      }
  for (unsigned Index : seq(MRI.getNumVirtRegs()))
    if (Register Own = Register::index2VirtReg(Index);
        !MRI.reg_nodbg_empty(Own) && !LIS.hasInterval(Own))
      LIS.createAndComputeVirtRegInterval(Own);
  for (const MachineInstr *MI : New)
    for (const MachineOperand &MO : MI->operands())
      if (MO.isReg() && MO.getReg().isPhysical())
        LIS.removeAllRegUnitsForPhysReg(MO.getReg());
      else if (MO.isReg() && MO.getReg() && MO.readsReg())
        gainedReads(MO.getReg());
  lostReads(Reg);
}

void Follower::folded(MachineInstr &Copy, MachineInstr &User,
                      MachineInstr &Merged) {
  LIS.RemoveMachineInstrFromMaps(Copy);
  LIS.ReplaceMachineInstrInMaps(User, Merged);
  lostReads(Copy.getOperand(0).getReg());
  gainedReads(Copy.getOperand(1).getReg());
}

MachineBasicBlock *Follower::splitEdge(MachineBasicBlock &From,
                                       MachineBasicBlock &To) {
  MachineBasicBlock *New = From.SplitCriticalEdge(&To, Owner);
  Owner.getAnalysis<MachineDominatorTreeWrapperPass>().getDomTree().recalculate(
      MF);
  return New;
}

void Follower::restart() {
  LIS.getSlotIndexes()->reanalyze(MF);
  LIS.reanalyze(MF);
  IsOnTrack = true;
}

} // namespace regproof::fuzz
