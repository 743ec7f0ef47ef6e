#include "engine/edits/DeadDefs.h"
#include "engine/edits/DebugValues.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/Statistic.h"

using namespace llvm;

#define DEBUG_TYPE "regproof-coalescer"
ALWAYS_ENABLED_STATISTIC(NumDeadDefs, "Dead defs erased");

namespace regproof::engine {

static bool isUseless(const MachineInstr &MI, const MachineRegisterInfo &MRI) {
  if (MI.isBundled() || MI.mayStore() || MI.isCall() || MI.isTerminator() ||
      MI.isInlineAsm() || MI.isPosition() || MI.hasUnmodeledSideEffects() ||
      MI.mayRaiseFPException() || (MI.mayLoad() && MI.hasOrderedMemoryRef()))
    return false;
  return all_of(MI.all_defs(), [&](const MachineOperand &MO) {
    Register Reg = MO.getReg();
    return !Reg || (MO.isDead() && (Reg.isVirtual() || !MRI.isReserved(Reg)));
  });
}

/// Debug uses of a value that is about to go take its constant, if it has one.
static void salvageDebugUses(Editor &E, Register Reg,
                             const SmallSetVector<MachineInstr *, 4> &Going) {
  MachineOperand *OnlyDef = E.MRI.getOneDef(Reg);
  for (const DebugUse &Use : debugUses(E.live(), Reg)) {
    MachineInstr *Def = OnlyDef    ? OnlyDef->getParent()
                        : Use.Held ? E.slots().instrAt(Use.Held->Value)
                                   : nullptr;
    if (Use.isLive() || (Use.Held && !Going.contains(Def)))
      continue;
    const MachineInstr &User = *Use.Op->getParent();
    int64_t Constant;
    if (Def && User.isDebugValue() && !User.isIndirectDebugValue() &&
        !Use.Op->getSubReg() && !Def->getOperand(0).getSubReg() &&
        E.TII.getConstValDefinedInReg(*Def, Reg, Constant))
      Use.Op->ChangeToImmediate(Constant);
    else
      Use.drop();
  }
}

bool eraseDeadDefs(Editor &E, Register Reg) {
  SmallSetVector<MachineInstr *, 4> Going;
  for (MachineOperand &Def : E.MRI.def_operands(Reg))
    if (Def.isDead() && isUseless(*Def.getParent(), E.MRI))
      Going.insert(Def.getParent());
  if (Going.empty())
    return false;

  salvageDebugUses(E, Reg, Going);
  for (MachineInstr *MI : Going) {
    for (const MachineOperand &Other : MI->all_defs())
      if (Other.getReg().isVirtual() && Other.getReg() != Reg) {
        E.live().changed(Other.getReg());
        dropDeadDebugUses(E.live(), Other.getReg());
      }
    E.erase(*MI);
  }
  NumDeadDefs += Going.size();
  return true;
}

} // namespace regproof::engine
