#include "engine/edits/Rematerialize.h"
#include "compat/CodeGen.h"

using namespace llvm;

namespace regproof::engine {

static bool isRepeatableDefOf(const MachineInstr &MI, Register Reg,
                              const TargetInstrInfo &TII) {
  if (!MI.getDesc().isRematerializable() || MI.getDesc().getNumDefs() != 1 ||
      MI.isBundled())
    return false;
  const MachineOperand &Def = MI.getOperand(0);
  auto IsVirtual = [](const MachineOperand &MO) {
    return MO.getReg().isVirtual();
  };
  return Def.getReg() == Reg && !Def.readsReg() && !Def.isTied() &&
         !Def.isEarlyClobber() && count_if(MI.all_defs(), IsVirtual) == 1 &&
         compat::isRepeatable(TII, MI);
}

/// A look at a few defs costs far less than solving the range.
static bool mayHaveRepeatableDef(const MachineRegisterInfo &MRI, Register Reg) {
  unsigned LooksLeft = 32;
  return any_of(MRI.def_instructions(Reg), [&](const MachineInstr &MI) {
    return MI.getDesc().isRematerializable() || !--LooksLeft;
  });
}

MachineInstr *findRepeatableDef(Editor &E, const MachineOperand &Read) {
  Register Reg = Read.getReg();
  if (!mayHaveRepeatableDef(E.MRI, Reg))
    return nullptr;
  MachineInstr *Def = nullptr;
  if (MachineOperand *Only = E.MRI.getOneDef(Reg))
    Def = Only->getParent();
  else if (const LiveSegment *Seen =
               E.live().range(Reg).before(E.slots().slot(*Read.getParent())))
    Def = E.slots().instrAt(Seen->Value);
  return Def && isRepeatableDefOf(*Def, Reg, E.TII) ? Def : nullptr;
}

bool areInputsAvailable(Editor &E, const MachineInstr &Def,
                        const MachineInstr &Pos) {
  return all_of(Def.all_uses(), [&](const MachineOperand &MO) {
    Register Reg = MO.getReg();
    if (!Reg || MO.isUndef())
      return true;
    if (Reg.isPhysical())
      return E.MRI.isConstantPhysReg(Reg);
    Range Live = E.live().range(Reg);
    const LiveSegment *Then = Live.before(E.slots().slot(Def));
    const LiveSegment *Now =
        Live.before(E.slots().slot(Pos).with(CodeSlot::Block));
    return Then && Now && Then->Value == Now->Value;
  });
}

} // namespace regproof::engine
