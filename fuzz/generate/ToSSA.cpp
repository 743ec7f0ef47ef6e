#include "fuzz/generate/Stages.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineSSAUpdater.h"

using namespace llvm;

namespace regproof::fuzz {

/// A new register that can take the place of \p MO, a sub-register.
static Register registerForPart(const Catalog &Known, MachineOperand &MO) {
  MachineInstr &MI = *MO.getParent();
  MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  RegClass RC =
      MI.getRegClassConstraint(MO.getOperandNo(), &Known.TII, &Known.TRI);
  RegClass Fits = Known.TRI.getMinimalPhysRegClass(Known.TRI.getSubReg(
      Known.registers(MRI.getRegClass(MO.getReg())).front(), MO.getSubReg()));
  if (RegClass Widest = Known.widest(RC ? RC : Fits))
    RC = RC ? Known.TRI.getCommonSubClass(RC, Widest) : Widest;
  return MRI.createVirtualRegister(RC ? RC : Fits);
}

/// Instruction selection reads a sub-register only through a copy.
static void extractUse(const Catalog &Known, MachineOperand &Use) {
  MachineInstr &MI = *Use.getParent();
  Register Part = registerForPart(Known, Use);
  MachineOperand Source = MachineOperand::CreateReg(Use.getReg(), false);
  Source.setSubReg(Use.getSubReg());
  Source.setIsUndef(Use.isUndef());
  BuildMI(*MI.getParent(), MI, DebugLoc(), Known.TII.get(TargetOpcode::COPY),
          Part)
      .add(Source);
  Use.setReg(Part);
  Use.setSubReg(0);
  Use.setIsUndef(false);
}

/// Rewrites `%0.lo = OP` so that only a whole register is ever defined:
///
///   %1 = OP
///   %0 = INSERT_SUBREG %0, %1, lo
static void widenDef(const Catalog &Known, MachineOperand &Def) {
  MachineInstr &MI = *Def.getParent();
  Register Whole = Def.getReg();
  unsigned SubReg = Def.getSubReg();
  Register Part = registerForPart(Known, Def);

  auto Join =
      BuildMI(*MI.getParent(), std::next(MI.getIterator()), DebugLoc(),
              Known.TII.get(Def.isUndef() ? TargetOpcode::REG_SEQUENCE
                                          : TargetOpcode::INSERT_SUBREG),
              Whole);
  if (!Def.isUndef())
    Join.addUse(Whole);
  Join.addUse(Part).addImm(SubReg);
  Def.setReg(Part);
  Def.setSubReg(0);
  Def.setIsUndef(false);
}

/// Gives each def of \p R a register of its own.
static void renameDefs(MachineFunction &MF, Register R) {
  MachineRegisterInfo &MRI = MF.getRegInfo();
  MachineSSAUpdater Updater(MF);
  Updater.Initialize(R);
  SmallVector<MachineOperand *> Exposed;
  for (MachineBasicBlock &MBB : MF) {
    Register Current;
    for (MachineInstr &MI : MBB) {
      for (MachineOperand &Use : MI.all_uses())
        if (Use.getReg() == R && Current)
          Use.setReg(Current);
        else if (Use.getReg() == R && !Use.isUndef() && !Use.isDebug())
          Exposed.push_back(&Use);
      for (MachineOperand &Def : MI.all_defs())
        if (Def.getReg() == R)
          Def.setReg(Current = MRI.cloneVirtualRegister(R));
    }
    if (Current)
      Updater.AddAvailableValue(&MBB, Current);
  }
  for (MachineOperand *Use : Exposed)
    Updater.RewriteUse(*Use);
}

void convertToSSA(const Catalog &Known, MachineFunction &MF) {
  MachineRegisterInfo &MRI = MF.getRegInfo();
  SmallVector<MachineOperand *> Partial;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB)
      for (MachineOperand &MO : MI.operands())
        if (MO.isReg() && MO.getSubReg() &&
            (MO.isDef() ||
             (!Known.IsExotic && isTargetSpecificOpcode(MI.getOpcode()))))
          Partial.push_back(&MO);
  for (MachineOperand *MO : Partial)
    (MO->isDef() ? widenDef : extractUse)(Known, *MO);

  for (unsigned Index : seq(MRI.getNumVirtRegs()))
    renameDefs(MF, Register::index2VirtReg(Index));

  // Nothing in SSA form reads a debug value's register where it has no def.
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB)
      if (MI.isDebugValue() && MI.getOperand(0).getReg().isVirtual() &&
          MRI.def_empty(MI.getOperand(0).getReg()))
        MI.setDebugValueUndef();

  // Debug information may also name a value by the number of its def.
  if (any_of(MF.front(), std::mem_fn(&MachineInstr::isDebugValue)))
    for (MachineBasicBlock &MBB : MF)
      for (MachineInstr &MI : MBB)
        if (MI.isPHI() || (MI.getNumExplicitDefs() == 1 && !MI.isTransient()))
          MI.getDebugInstrNum();
}

} // namespace regproof::fuzz
