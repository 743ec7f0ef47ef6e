#include "compat/Registers.h"
#include "oracle/liveness/Reference.h"
#include "triage/edit/Repair.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace regproof::triage {

/// The registers that could bring a value of \p RC into \p MF: a new one, or
/// else those that are live on entry already.
static SmallVector<MCPhysReg> carriersFor(const MachineFunction &MF,
                                          const TargetRegisterClass &RC) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  const TargetRegisterInfo &TRI = *MRI.getTargetRegisterInfo();
  SmallVector<MCPhysReg> Fresh, Taken;
  for (MCPhysReg R : compat::allocationOrder(RC, MF)) {
    bool IsSaved = false;
    for (const MCPhysReg *Saved = MRI.getCalleeSavedRegs(); *Saved; ++Saved)
      IsSaved |= TRI.regsOverlap(R, *Saved);
    if (IsSaved || !MRI.isAllocatable(R))
      continue;
    auto Shared = find_if(MF.front().liveins(), [&](const auto &In) {
      return TRI.regsOverlap(R, In.PhysReg);
    });
    if (Shared == MF.front().livein_end())
      Fresh.push_back(R);
    else if (TRI.isSubRegisterEq(Shared->PhysReg, R))
      Taken.push_back(R);
  }
  return Fresh.empty() ? Taken : SmallVector<MCPhysReg>{Fresh.front()};
}

bool supplyInputs(MachineFunction &MF, harness::Capturer &Captures) {
  oracle::Capture C = Captures.capture(MF);
  oracle::Reference Truth(*C.Code);
  MachineBasicBlock &Entry = MF.front();
  unsigned Supplied = 0;
  for (oracle::Reg Needed : Truth.neededAtEntry()) {
    const TargetRegisterClass *RC =
        MF.getRegInfo().getRegClassOrNull(Needed.id());
    SmallVector<MCPhysReg> Carriers;
    if (RC)
      Carriers = carriersFor(MF, *RC);
    if (Carriers.empty())
      continue;
    MCPhysReg Carrier = Carriers[Supplied++ % Carriers.size()];
    if (none_of(Entry.liveins(), [&](const auto &In) {
          return MF.getRegInfo().getTargetRegisterInfo()->isSubRegisterEq(
              In.PhysReg, Carrier);
        }))
      Entry.addLiveIn(Carrier);
    BuildMI(Entry, Entry.begin(), DebugLoc(),
            MF.getSubtarget().getInstrInfo()->get(TargetOpcode::COPY),
            Needed.id())
        .addReg(Carrier);
  }
  return Supplied;
}

} // namespace regproof::triage
