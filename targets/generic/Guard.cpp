#include "targets/generic/Guard.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace regproof::targets {

const GlobalValue *guardOf(const MachineInstr &MI) {
  const MachineFunction &MF = *MI.getMF();
  const TargetMachine &TM = MF.getTarget();
  StringRef Kind = MF.getFunction().getParent()->getStackProtectorGuard();
  if (!MI.hasOneMemOperand() || (!Kind.empty() && Kind != "global") ||
      TM.getCodeModel() != CodeModel::Small ||
      !is_contained({Reloc::Static, Reloc::PIC_}, TM.getRelocationModel()))
    return nullptr;
  const auto *Guard =
      dyn_cast_or_null<GlobalVariable>(MI.memoperands()[0]->getValue());
  if (!Guard || Guard->isThreadLocal() || Guard->isTagged() ||
      Guard->hasExternalWeakLinkage())
    return nullptr;
  const Triple &TT = TM.getTargetTriple();
  return TT.isOSBinFormatELF() || (TT.isOSBinFormatMachO() && TT.isAArch64() &&
                                   !TM.shouldAssumeDSOLocal(Guard))
             ? Guard
             : nullptr;
}

} // namespace regproof::targets
