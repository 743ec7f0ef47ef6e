#include "engine/coalescer/Inflate.h"
#include "engine/edits/DebugValues.h"
#include "llvm/ADT/Statistic.h"

using namespace llvm;

#define DEBUG_TYPE "regproof-coalescer"
ALWAYS_ENABLED_STATISTIC(NumInflated, "Register classes inflated");

namespace regproof::engine {

void inflateClass(Editor &E, Register Reg) {
  if (E.MRI.reg_nodbg_empty(Reg) || !E.MRI.recomputeRegClass(Reg))
    return;
  ++NumInflated;

  const TargetRegisterClass *RC = E.MRI.getRegClass(Reg);
  auto Lacks = [&](unsigned SubReg) {
    return SubReg && E.TRI.getSubClassWithSubReg(RC, SubReg) != RC;
  };
  for (MachineOperand &MO : make_early_inc_range(E.MRI.use_operands(Reg)))
    if (MO.getParent()->isDebugInstr() && Lacks(MO.getSubReg()))
      DebugUse{&MO}.drop();
  for (auto &[Number, Phi] : E.MF.DebugPHIPositions)
    if (Phi.Reg == Reg && Lacks(Phi.SubReg))
      Phi.Reg = Register();
}

} // namespace regproof::engine
