#include "fuzz/midway/Perturb.h"
#include "triage/edit/Repair.h"
#include "llvm/CodeGen/LivePhysRegs.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace regproof::fuzz {

namespace {

class Perturber {
public:
  Perturber(MachineFunction &MF, Random &Dice)
      : MF(MF), MRI(MF.getRegInfo()), TII(*MF.getSubtarget().getInstrInfo()),
        TRI(*MRI.getTargetRegisterInfo()), Dice(Dice) {}

  void edit();
  void repair();

private:
  bool isPlain(const MachineInstr *MI) const;
  bool dependsOn(const MachineInstr &MI, const MachineInstr &Other) const;
  bool copiesReserved(Register R) const;
  bool canRead(const MachineOperand &Use, const MachineOperand &Other) const;
  void sink(MachineInstr &MI);
  void rewire(MachineInstr &MI);
  void repeat(MachineInstr &MI);
  void borrowImmediates(MachineInstr &MI);

  MachineFunction &MF;
  MachineRegisterInfo &MRI;
  const TargetInstrInfo &TII;
  const TargetRegisterInfo &TRI;
  Random &Dice;
  SmallVector<MachineInstr *> Plain;
};

} // namespace

/// Whether nothing but its operands ties \p MI to its place.
bool Perturber::isPlain(const MachineInstr *MI) const {
  if (!MI || MI->isTerminator() || MI->isCall() || MI->isBundled() ||
      MI->isPHI() || MI->isMetaInstruction() || MI->isSubregToReg() ||
      MI->isInlineAsm() || MI->isNotDuplicable() ||
      MI->hasUnmodeledSideEffects() || MI->hasOrderedMemoryRef() ||
      MI->getFlag(MachineInstr::FrameSetup) ||
      MI->getFlag(MachineInstr::FrameDestroy) || TII.isPredicated(*MI) ||
      MI->getPreInstrSymbol())
    return false;
  bool IsAllocated = !MRI.getNumVirtRegs();
  return none_of(MI->operands(), [&](const MachineOperand &MO) {
    if (!MO.isReg() || !MO.getReg().isPhysical())
      return false;
    // Before allocation, such a register belongs to a call or a return.
    return MRI.isReserved(MO.getReg())
               ? MO.isDef()
               : !IsAllocated && MRI.isAllocatable(MO.getReg());
  });
}

bool Perturber::dependsOn(const MachineInstr &MI,
                          const MachineInstr &Other) const {
  return any_of(MI.operands(), [&](const MachineOperand &MO) {
    return MO.isReg() && MO.getReg() &&
           Other.modifiesRegister(MO.getReg(), &TRI);
  });
}

/// Past accesses too, which a right pass would not have done.
void Perturber::sink(MachineInstr &MI) {
  for (unsigned Steps = Dice.between(1, 6); Steps; --Steps) {
    MachineInstr *Next = MI.getNextNode();
    if (!isPlain(Next) || dependsOn(MI, *Next) || dependsOn(*Next, MI))
      return;
    MI.getParent()->splice(&MI, MI.getParent(), Next);
  }
}

/// Such as the stack pointer, which only a call's own stores may see.
bool Perturber::copiesReserved(Register R) const {
  return any_of(MRI.def_instructions(R), [&](const MachineInstr &Def) {
    return Def.isCopy() && Def.getOperand(1).getReg().isPhysical() &&
           MRI.isReserved(Def.getOperand(1).getReg());
  });
}

bool Perturber::canRead(const MachineOperand &Use,
                        const MachineOperand &Other) const {
  if (!Other.isReg() || !Other.getReg() || Other.isUndef() ||
      Other.getReg().isVirtual() != Use.getReg().isVirtual())
    return false;
  if (Use.getReg().isVirtual())
    return !copiesReserved(Use.getReg()) && !copiesReserved(Other.getReg()) &&
           Other.getSubReg() == Use.getSubReg() &&
           MRI.getRegClass(Use.getReg())
               ->hasSubClassEq(MRI.getRegClass(Other.getReg()));
  return Use.isRenamable() && Other.isRenamable() &&
         TRI.getMinimalPhysRegClass(Use.getReg())->contains(Other.getReg());
}

/// Gives one input of \p MI a value that is in use just above it.
void Perturber::rewire(MachineInstr &MI) {
  if (any_of(MI.all_defs(), std::mem_fn(&MachineOperand::isEarlyClobber)))
    return;
  SmallVector<std::pair<MachineOperand *, Register>> Choices;
  for (MachineOperand &Use : MI.explicit_uses())
    if (Use.isReg() && Use.readsReg() && Use.getReg() && !Use.isTied() &&
        Use.isUse())
      for (MachineInstr *Above = MI.getPrevNode(); isPlain(Above);
           Above = Above->getPrevNode())
        for (const MachineOperand &Other : Above->explicit_operands())
          if (canRead(Use, Other))
            Choices.push_back({&Use, Other.getReg()});
  if (Choices.empty())
    return;
  auto [Use, R] = Dice.pick(Choices);
  bool WasRenamable = R.isPhysical() && Use->isRenamable();
  Use->setReg(R);
  if (WasRenamable)
    Use->setIsRenamable();
}

void Perturber::repeat(MachineInstr &MI) {
  MachineInstr &Again = *MF.CloneMachineInstr(&MI);
  MI.getParent()->insertAfter(MI, &Again);
  if (MRI.isSSA())
    for (MachineOperand &Def : Again.all_defs())
      if (Def.getReg().isVirtual())
        Def.setReg(MRI.cloneVirtualRegister(Def.getReg()));
  sink(Again);
  if (isPlain(Again.getNextNode()))
    rewire(*Again.getNextNode());
}

/// Those of another instruction with its opcode can be encoded.
void Perturber::borrowImmediates(MachineInstr &MI) {
  // An offset must stay in its object, and a vector type as it is set.
  if (MI.mayLoadOrStore() || !isTargetSpecificOpcode(MI.getOpcode()) ||
      any_of(MI.operands(), [&](const MachineOperand &MO) {
        return MO.isFI() || (MO.isReg() && MO.getReg().isPhysical() &&
                             MRI.isReserved(MO.getReg()));
      }))
    return;
  auto Alike = to_vector(make_filter_range(Plain, [&](MachineInstr *Other) {
    return Other->getOpcode() == MI.getOpcode() &&
           equal(MI.explicit_operands(), Other->explicit_operands(),
                 [](const MachineOperand &A, const MachineOperand &B) {
                   return A.getType() == B.getType();
                 });
  }));
  for (auto [Own, Other] :
       zip(MI.explicit_operands(), Dice.pick(Alike)->explicit_operands()))
    if (Own.isImm())
      Own.setImm(Other.getImm());
}

void Perturber::edit() {
  Plain.clear();
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB)
      if (isPlain(&MI))
        Plain.push_back(&MI);
  if (Plain.empty())
    return;
  MachineInstr &MI = *Dice.pick(Plain);
  if (Dice.percent(40))
    rewire(MI);
  else if (Dice.percent(45))
    sink(MI);
  else if (Dice.percent(60))
    repeat(MI);
  else if (MI.mayStore() && MI.all_defs().empty() &&
           !MI.memoperands().front()->getPseudoValue())
    MI.eraseFromParent();
  else
    borrowImmediates(MI);
}

/// What the IR promised was about other values.
static void dropPromises(MachineInstr &MI) {
  for (MachineInstr::MIFlag Flag :
       {MachineInstr::NoUWrap, MachineInstr::NoSWrap, MachineInstr::IsExact,
        MachineInstr::Disjoint, MachineInstr::NonNeg})
    MI.clearFlag(Flag);
  MachineFunction &MF = *MI.getMF();
  SmallVector<MachineMemOperand *> Accesses(MI.memoperands());
  for (MachineMemOperand *&Access : Accesses)
    if (Access->getValue() && !Access->isAtomic())
      Access = MF.getMachineMemOperand(
          MachinePointerInfo(Access->getAddrSpace()),
          Access->getFlags() & ~(MachineMemOperand::MOInvariant |
                                 MachineMemOperand::MODereferenceable),
          Access->getMemoryType(), Access->getAlign());
  MI.setMemRefs(MF, Accesses);
}

void Perturber::repair() {
  for (MachineBasicBlock &MBB : MF) {
    for (MachineInstr &MI : MBB.instrs())
      dropPromises(MI);
    if (!MRI.getNumVirtRegs()) {
      if (none_of(MBB, std::mem_fn(&MachineInstr::isBundle)))
        recomputeLivenessFlags(MBB);
      continue;
    }
    for (MachineInstr &MI : MBB) {
      MI.clearKillInfo();
      for (MachineOperand &Def : MI.all_defs())
        if (Def.getReg().isVirtual())
          Def.setIsDead(false);
    }
  }
  if (harness::Capturer Captures; !MRI.isSSA() && MRI.getNumVirtRegs())
    triage::repairVirtRegs(MF, Captures);
}

void perturb(MachineFunction &MF, Random &Dice) {
  Perturber Editor(MF, Dice);
  for (unsigned Count = Dice.between(2, 8); Count; --Count)
    Editor.edit();
  Editor.repair();
}

} // namespace regproof::fuzz
