#include "targets/Registers.h"
#include "compat/Registers.h"
#include "targets/Description.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace regproof::oracle;

namespace regproof::targets {

StringRef targetName(const TargetMachine &Machine, const Function &F) {
  return Description::of(Machine.getTargetTriple())
      .name(*Machine.getSubtargetImpl(F));
}

static oracle::Target buildTarget(const MachineFunction &MF) {
  const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  const Description &Described = Description::of(MF);
  oracle::Target T;
  T.ReturnAddress = Reg(TRI.getRARegister().id());
  T.UnitRoots.resize(TRI.getNumRegUnits());
  T.PhysRegs.resize(TRI.getNumRegs());
  for (unsigned Id : seq(1U, TRI.getNumRegs())) {
    PhysRegDesc &Info = T.PhysRegs[Id];
    Info.Name = StringRef(TRI.getName(Id)).lower();
    for (MCRegUnitMaskIterator It(Id, &TRI); It.isValid(); ++It) {
      auto [LLVMUnit, Mask] = *It;
      MCRegister Root = *MCRegUnitRootIterator(LLVMUnit, &TRI);
      if (!Described.holdsState(TRI, Root))
        continue;
      auto U = static_cast<Unit>(LLVMUnit);
      Info.Units.push_back({U, Lanes(Mask.getAsInteger())});
      Info.AllUnits.insert(U);
      T.AllUnits.insert(U);
      T.UnitRoots[index(U)] = Reg(Root.id());
    }
  }

  T.SubRegs.push_back({"", Lanes::all()});
  for (unsigned Index : seq(1U, TRI.getNumSubRegIndices()))
    T.SubRegs.push_back(
        {TRI.getSubRegIndexName(Index),
         Lanes(TRI.getSubRegIndexLaneMask(Index).getAsInteger())});
  for (const TargetRegisterClass *RC : compat::registerClasses(TRI))
    T.RegClasses.push_back({StringRef(TRI.getRegClassName(RC)).lower(),
                            Lanes(RC->getLaneMask().getAsInteger())});
  for (unsigned Opcode : seq(TII.getNumOpcodes()))
    T.OpcodeNames.push_back(TII.getName(Opcode));
  return T;
}

std::shared_ptr<const oracle::Target>
describeTarget(const MachineFunction &MF) {
  // The tables are generated for a backend, whatever the subtarget.
  static thread_local SmallDenseMap<const llvm::Target *,
                                    std::shared_ptr<const oracle::Target>>
      Known;
  auto &Entry = Known[&MF.getTarget().getTarget()];
  if (!Entry)
    Entry = std::make_shared<oracle::Target>(buildTarget(MF));
  return Entry;
}

SmallVector<const uint32_t *, 2> calleeMasks(const MachineFunction &MF) {
  SmallVector<const uint32_t *, 2> Masks;
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB.instrs())
      if (MI.getDesc().isCall() && !MI.getDesc().isReturn())
        for (const MachineOperand &MO : MI.operands())
          if (MO.isRegMask() && !is_contained(Masks, MO.getRegMask()))
            Masks.push_back(MO.getRegMask());
  return Masks;
}

bool isCalleeSaved(const MachineFunction &MF, Register R) {
  const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
  for (const MCPhysReg *Saved = MF.getRegInfo().getCalleeSavedRegs();
       Saved && *Saved; ++Saved)
    if (TRI.regsOverlap(R, *Saved))
      return true;
  return false;
}

Register stackPointerOf(const MachineFunction &MF) {
  return MF.getSubtarget()
      .getTargetLowering()
      ->getStackPointerRegisterToSaveRestore();
}

} // namespace regproof::targets
