#include "fuzz/generate/Generator.h"
#include "fuzz/generate/Stages.h"
#include "triage/edit/Repair.h"
#include "llvm/CodeGen/MachineInstrBundle.h"

using namespace llvm;

namespace regproof::fuzz {

static void substitute(const Catalog &Known, MachineFunction &MF,
                       Random &Dice) {
  MachineRegisterInfo &MRI = MF.getRegInfo();
  unsigned Choices = Dice.between(3, 10);
  bool FromTheEnd = Dice.percent(25);
  for (unsigned Index : seq(MRI.getNumVirtRegs())) {
    Register R = Register::index2VirtReg(Index);
    ArrayRef<MCPhysReg> Order = Known.registers(MRI.getRegClass(R));
    MCPhysReg Chosen = Dice.pick(FromTheEnd ? Order.take_back(Choices)
                                            : Order.take_front(Choices));
    for (MachineOperand &MO : make_early_inc_range(MRI.reg_operands(R))) {
      MO.substPhysReg(Chosen, Known.TRI);
      MO.setIsRenamable(!MO.isDebug());
    }
  }
  MRI.clearVirtRegs();
}

/// As if-conversion leaves it: the def reads the value that it may keep.
static void predicate(const Catalog &Known, MachineInstr &MI, Random &Dice) {
  Known.TII.PredicateInstruction(
      MI, {MachineOperand::CreateImm(Dice.below(2)),
           MachineOperand::CreateReg(Known.Flags, /*isDef=*/false)});
  SmallVector<Register> Kept;
  for (const MachineOperand &Def : MI.all_defs())
    Kept.push_back(Def.getReg());
  for (Register R : Kept)
    MachineInstrBuilder(*MI.getMF(), MI).addUse(R, RegState::Implicit);
}

static bool isPlain(const MachineInstr &MI) {
  return !MI.isTerminator() && !MI.isCall() && !MI.isTransient() &&
         !MI.isBundled() &&
         none_of(MI.all_defs(), std::mem_fn(&MachineOperand::isEarlyClobber)) &&
         none_of(MI.all_uses(), std::mem_fn(&MachineOperand::isUndef));
}

/// finalizeBundle marks a read as internal only if one def covers all of it.
static bool readsPartOfDef(const MachineInstr &Reader,
                           const MachineInstr &Writer,
                           const TargetRegisterInfo &TRI) {
  return any_of(Reader.all_uses(), [&](const MachineOperand &Use) {
    return Use.getReg() && Writer.modifiesRegister(Use.getReg(), &TRI) &&
           !Writer.definesRegister(Use.getReg(), &TRI);
  });
}

/// finalizeBundle may call a result dead that takes the place of a killed one.
static bool overwritesDef(const MachineInstr &Later, const MachineInstr &Writer,
                          const TargetRegisterInfo &TRI) {
  return any_of(Later.all_defs(), [&](const MachineOperand &Def) {
    return Def.getReg() && Writer.modifiesRegister(Def.getReg(), &TRI) &&
           Later.readsRegister(Def.getReg(), &TRI);
  });
}

void assignRegisters(const Catalog &Known, MachineFunction &MF, Random &Dice) {
  triage::Traits Allowed = randomTraits(Dice);
  substitute(Known, MF, Dice);
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : make_early_inc_range(MBB))
      if (MI.isSubregToReg() || !isWellFormed(MI))
        MI.eraseFromParent();
      else if (Allowed[triage::trait::Predicated] && Dice.percent(15) &&
               isPlain(MI) && Known.Box.dialect().ConditionNamesFlags &&
               Known.TII.isPredicable(MI) &&
               none_of(MI.all_defs(),
                       std::mem_fn(&MachineOperand::isEarlyClobber)))
        predicate(Known, MI, Dice);
  if (Dice.percent(15))
    addSpillChain(Known, MF, Dice);
  if (Dice.percent(60))
    addLikeArms(MF, Dice);
  triage::recomputePhysRegs(MF);

  if (!Known.IsExotic || !Allowed[triage::trait::Bundle])
    return;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB.instrs())
      if (MachineInstr *Next = MI.getNextNode();
          Next && isPlain(MI) && isPlain(*Next) &&
          !readsPartOfDef(*Next, MI, Known.TRI) &&
          !overwritesDef(*Next, MI, Known.TRI) && Dice.percent(15))
        finalizeBundle(MBB, MI.getIterator(), std::next(Next->getIterator()));
}

} // namespace regproof::fuzz
