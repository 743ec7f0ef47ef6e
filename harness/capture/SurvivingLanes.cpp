#include "harness/capture/SurvivingLanes.h"
#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/CodeGen/VirtRegMap.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace regproof::harness {

constexpr oracle::Rule KilledSurvivor{oracle::FaultKind::KillFlag,
                                      "assigned-kill"};

static LaneBitmask lanesThrough(const LiveInterval &Live, SlotIndex At) {
  LaneBitmask Through;
  for (const LiveInterval::SubRange &Part : Live.subranges())
    if (const LiveRange::Segment *S =
            Part.getSegmentContaining(At.getBaseIndex());
        S && At.getDeadSlot() < S->end)
      Through |= Part.LaneMask;
  return Through;
}

void SurvivingLanes::remember(const MachineFunction &MF, const Checkpoint &At) {
  forget();
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  if (!At.Intervals || !At.Assignment || !MRI.subRegLivenessEnabled())
    return;
  NextPass = At.Next;
  const TargetRegisterInfo &TRI = *MRI.getTargetRegisterInfo();
  for (unsigned Index : seq(MRI.getNumVirtRegs())) {
    Register R = Register::index2VirtReg(Index);
    if (MRI.def_empty(R) || !At.Intervals->hasInterval(R) ||
        !At.Assignment->hasPhys(R))
      continue;
    for (const MachineOperand &Def : MRI.def_operands(R)) {
      const MachineInstr &MI = *Def.getParent();
      if (!Def.getSubReg() || MI.isBundled())
        continue;
      LaneBitmask Through = lanesThrough(At.Intervals->getInterval(R),
                                         At.Intervals->getInstructionIndex(MI));
      for (MCSubRegIndexIterator Part(At.Assignment->getPhys(R), &TRI);
           Part.isValid(); ++Part)
        if ((TRI.getSubRegIndexLaneMask(Part.getSubRegIndex()) & ~Through)
                .none())
          Survivors[&MI].push_back(Part.getSubReg());
    }
  }
}

void SurvivingLanes::judge(const oracle::Capture &C, StringRef Pass,
                           oracle::FaultList &Faults) const {
  if (Survivors.empty() || Pass != NextPass)
    return;
  for (auto [Id, MI] : enumerate(C.Instrs)) {
    auto Found = Survivors.find(MI);
    if (Found == Survivors.end())
      continue;
    const TargetRegisterInfo *TRI =
        MI->getMF()->getSubtarget().getRegisterInfo();
    for (const MachineOperand &MO : MI->all_uses()) {
      if (!MO.isKill() || !MO.getReg().isPhysical())
        continue;
      const unsigned *Lost = find_if(Found->second, [&](Register Part) {
        return TRI->regsOverlap(Part, MO.getReg()) &&
               !MI->modifiesRegister(Part, TRI);
      });
      if (Lost != Found->second.end())
        Faults.add(KilledSurvivor, [&] {
          return oracle::Fault{
              formatv("{0} is marked killed, but {1} holds a part of a virtual "
                      "register that is read later",
                      printReg(MO.getReg(), TRI), printReg(*Lost, TRI)),
              {{oracle::InstrId(Id), MO.getOperandNo()}}};
        });
    }
  }
}

} // namespace regproof::harness
