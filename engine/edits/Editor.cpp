#include "engine/edits/Editor.h"
#include "engine/edits/Components.h"
#include "engine/edits/DeadDefs.h"
#include "engine/edits/Flags.h"

using namespace llvm;

namespace regproof::engine {

Editor::Editor(MachineFunction &MF)
    : MF(MF), MRI(MF.getRegInfo()), TII(*MF.getSubtarget().getInstrInfo()),
      TRI(*MRI.getTargetRegisterInfo()), Live(MF) {}

Editor::~Editor() {
  for (MachineInstr *MI : Erased)
    MF.deleteMachineInstr(MI);
}

/// \returns whether the bit of \p Reg was clear.
static bool setBit(BitVector &Bits, Register Reg,
                   const MachineRegisterInfo &MRI) {
  if (Reg.virtRegIndex() >= Bits.size())
    Bits.resize(MRI.getNumVirtRegs());
  bool WasSet = Bits[Reg.virtRegIndex()];
  Bits.set(Reg.virtRegIndex());
  return !WasSet;
}

void Editor::touch(Register Reg) {
  if (!Reg.isVirtual())
    Live.changed(Reg);
  else if (setBit(IsTouched, Reg, MRI))
    Touched.push_back(Reg);
}

void Editor::touch(const MachineInstr &MI) {
  for (const MachineOperand &MO : MI.operands())
    if (MO.isReg())
      touch(MO.getReg());
    else if (MO.isRegMask())
      Live.changedPhysical();
}

void Editor::inserted(MachineInstr &MI) {
  Live.inserted(MI);
  touch(MI);
}

void Editor::bury(MachineInstr &MI) {
  Erased.push_back(MI.removeFromParent());
  Live.changedPhysical();
}

void Editor::erase(MachineInstr &MI) {
  touch(MI);
  unlink(MI);
}

void Editor::unlink(MachineInstr &MI) {
  Live.removing(MI);
  bury(MI);
}

void Editor::replace(MachineInstr &Old, MachineInstr &New) {
  Live.replacing(Old, New);
  bury(Old);
}

void Editor::repair(Register Reg) {
  Live.changed(Reg);
  MRI.clearKillFlags(Reg);
  setBit(IsSettled, Reg, MRI);

  // Most registers have one whole def, and need no range to tell the rest.
  if (MachineOperand *Def = MRI.getOneDef(Reg);
      Def && !Def->getSubReg() && slots().graph().isAllReachable()) {
    Def->setIsDead(all_of(MRI.use_nodbg_operands(Reg),
                          [](MachineOperand &MO) { return MO.isUndef(); }));
    if (Def->isDead())
      eraseDeadDefs(*this, Reg);
    return;
  }

  markUndefinedReads(Live, Reg);
  // Erasing a def touches the register again.
  if (!markDeadDefs(Live, Reg) || !eraseDeadDefs(*this, Reg))
    for (Register Part : splitComponents(*this, Reg))
      setBit(IsSettled, Part, MRI);
}

void Editor::settle() {
  // Touched grows as it is read.
  for (unsigned Next = 0; Next != Touched.size(); ++Next) {
    IsTouched.reset(Touched[Next].virtRegIndex());
    repair(Touched[Next]);
  }
  Touched.clear();
}

BitVector Editor::takeSettled() {
  IsSettled.resize(MRI.getNumVirtRegs());
  return std::exchange(IsSettled, BitVector());
}

} // namespace regproof::engine
