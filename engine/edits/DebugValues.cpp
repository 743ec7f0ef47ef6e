#include "engine/edits/DebugValues.h"

using namespace llvm;

namespace regproof::engine {

SmallVector<DebugUse, 4> debugUses(Liveness &Live, Register Reg) {
  SmallVector<DebugUse, 4> Uses;
  for (MachineOperand &MO : Live.function().getRegInfo().use_operands(Reg)) {
    const MachineInstr &MI = *MO.getParent();
    if (!MI.isDebugInstr())
      continue;
    const MachineBasicBlock &MBB = *MI.getParent();
    CodeSlot At = Live.slots().slotBefore(MBB, MI.getIterator());
    Range Main = Live.range(Reg);
    const LiveSegment *Next = partition_point(
        Main, [&](const LiveSegment &S) { return S.Begin < At; });
    bool IsHeld =
        Next != Main.begin() && Next[-1].End > Live.slots().begin(MBB);
    Uses.push_back({&MO, At, IsHeld ? Next - 1 : nullptr});
  }
  return Uses;
}

void dropDeadDebugUses(Liveness &Live, Register Reg) {
  for (const DebugUse &Use : debugUses(Live, Reg))
    if (!Use.isLive())
      Use.drop();
}

void dropDeadDebugPhis(Liveness &Live, MachineFunction &MF) {
  SmallVector<unsigned> Dead;
  for (const auto &[Number, Phi] : MF.DebugPHIPositions)
    if (!Phi.Reg.isVirtual() ||
        !Live.range(Phi.Reg).at(Live.slots().begin(*Phi.MBB)))
      Dead.push_back(Number);
  for (unsigned Number : Dead)
    MF.DebugPHIPositions.erase(Number);
}

} // namespace regproof::engine
