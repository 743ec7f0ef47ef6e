#include "engine/physical/PhysicalFlags.h"
#include "engine/physical/LiveUnits.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

namespace regproof::engine {

/// Whether what \p MI overwrites can still be there after it.
static bool mayNotWrite(const MachineInstr &MI, const TargetInstrInfo &TII) {
  return MI.isReturn() || TII.isPredicated(MI);
}

void recomputePhysicalFlags(MachineFunction &MF) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  LiveUnits Live(MF), Reserved(MF);
  Reserved.assign(reservedUnits(MF));
  auto SetFlags = [&](MachineInstr &MI, bool OnDefs) {
    bool Speaks = !MI.isBundled() || MI.isBundle();
    forEachBundleOperand(MI, [&](MachineOperand &MO) {
      if (!isPhysical(MO) || MO.isDef() != OnDefs ||
          MRI.isReserved(MO.getReg()) || Reserved.overlaps(MO.getReg()))
        return;
      bool Ends =
          Speaks && MO.getParent() == &MI && !Live.overlaps(MO.getReg());
      if (OnDefs)
        MO.setIsDead(Ends);
      else
        MO.setIsKill(Ends && MO.readsReg());
    });
  };

  BitVector After;
  for (MachineBasicBlock &MBB : MF) {
    Live.clear();
    Live.addPristine();
    for (const MachineBasicBlock *Succ : MBB.successors())
      Live.addListed(*Succ);
    for (MachineInstr &MI : reverse(MBB)) {
      if (MI.isDebugInstr())
        continue;
      for (const MachineBasicBlock *Succ : MBB.successors())
        if (leavesAt(MI, *Succ))
          Live.addListed(*Succ);
      After = Live.units();
      if (MI.isReturn())
        Live.addRestored();
      SetFlags(MI, /*OnDefs=*/true);
      Live.removeWritten(MI);
      if (mayNotWrite(MI, TII))
        Live.add(After);
      SetFlags(MI, /*OnDefs=*/false);
      Live.addRead(MI);
    }
  }
}

} // namespace regproof::engine
