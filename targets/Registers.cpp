#include "targets/Registers.h"
#include "compat/CodeGen.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace regproof::oracle;

namespace regproof::targets {

bool isSupported(const Triple &TT) {
  return TT.isX86() || TT.isAArch64() || TT.isARM() || TT.isThumb();
}

StringRef targetName(const TargetMachine &Machine, const Function &F) {
  const Triple &TT = Machine.getTargetTriple();
  if (TT.isX86())
    return TT.isArch64Bit() ? "x86-64" : "i386";
  if (TT.isAArch64())
    return "aarch64";
  const TargetSubtargetInfo &Subtarget = *Machine.getSubtargetImpl(F);
  if (Subtarget.checkFeatures("+mve"))
    return "mve";
  return Subtarget.checkFeatures("+thumb-mode") ? "thumb2" : "arm";
}

/// x86 needs its artificial units, since a write of `$ax` keeps the rest of
/// `$eax`. On AArch64 every write zeroes the rest, and no pass keeps its
/// artificial units in live-in lists.
static bool holdsState(const Triple &TT, const TargetRegisterInfo &TRI,
                       MCRegister Root) {
  return !TT.isAArch64() || !compat::isArtificial(TRI, Root);
}

static oracle::Target buildTarget(const MachineFunction &MF) {
  const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  if (TRI.getNumRegUnits() > UnitSet::Capacity)
    report_fatal_error("the target has more register units than UnitSet holds");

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
      if (!holdsState(MF.getTarget().getTargetTriple(), TRI, Root))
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
  for (const TargetRegisterClass *RC : TRI.regclasses())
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

} // namespace regproof::targets
