// Patterns that passes look for, and that chance alone seldom makes. Each often
// comes with a flaw, since a pass goes wrong where the pattern is only nearly
// there.

#include "fuzz/generate/InstrMaker.h"
#include "fuzz/generate/Stages.h"
#include "triage/edit/Edges.h"

using namespace llvm;

namespace regproof::fuzz {

/// A copy of a whole register, and then one between parts of the two.
void InstrMaker::addTwin() {
  if (Scope.empty())
    return;
  Register From = Dice.pick(Scope);
  RegClass RC = MRI.getRegClass(From);
  ArrayRef<ClassPart> Parts = Known.pieces(Known.widest(RC));
  ClassPart Written = Dice.pick(Parts), Read = Dice.pick(Parts);
  auto IsPart = [&](ClassPart Part) {
    return Part.SubReg &&
           Known.TRI.getSubClassWithSubReg(RC, Part.SubReg) == RC;
  };
  Register To = fresh(RC).Reg;
  addCopy(def({To}), use({From}));
  if (Written.Holds == Read.Holds && IsPart(Written) && IsPart(Read))
    addCopy(def({To, Written.SubReg}), use({From, Read.SubReg}));
  addStores(To);
}

void InstrMaker::addCarried(MachineBasicBlock &Header,
                            MachineBasicBlock &Latch) {
  RegClass RC = Dice.pick(Known.Loads).Holds;
  moveTo(MF.front(), MF.front().getFirstTerminator());
  Register Old = addDefined(RC), New = MRI.createVirtualRegister(RC);
  auto Update = [&] {
    Scope = {New};
    addComputation(RC,
                   Dice.percent(50) ? Catalog::Tied : Catalog::TiedCommutable);
    addStores(New);
  };
  moveTo(Header, Header.begin());
  addCopy(def({New}), use({Old}));
  Update();
  addStores(Old);
  moveTo(Latch, Latch.getFirstTerminator());
  addCopy(def({Old}), use({New}));
  if (Dice.percent(50))
    Update();
}

/// Appends \p Run to \p Arm, now and then with an undefined input.
static void repeat(ArrayRef<const MachineInstr *> Run, MachineBasicBlock &Arm,
                   Random &Dice) {
  for (const MachineInstr *MI : Run) {
    MachineInstr *Again = Arm.getParent()->CloneMachineInstr(MI);
    Arm.push_back(Again);
    if (MI->mayLoadOrStore() || MI->isDebugInstr() ||
        any_of(MI->all_defs(), std::mem_fn(&MachineOperand::isEarlyClobber)))
      continue;
    for (MachineOperand &MO : Again->explicit_uses())
      if (MO.isReg() && MO.getReg() && MO.isRenamable() && !MO.isTied() &&
          Dice.percent(15))
        MO.setIsUndef();
  }
}

void addLikeArms(MachineFunction &MF, Random &Dice) {
  SmallVector<const MachineInstr *> Plain;
  SmallVector<MachineBasicBlock *> Forks;
  for (MachineBasicBlock &MBB : MF) {
    for (const MachineInstr &MI : MBB)
      if (!MI.isCall() && !MI.isTerminator())
        Plain.push_back(&MI);
    if (MBB.succ_size() == 2 && !MBB.hasEHPadSuccessor())
      Forks.push_back(&MBB);
  }
  if (Plain.empty() || Forks.empty())
    return;
  auto AnyRun = [&](unsigned Least, unsigned Most) {
    size_t First = Dice.below(Plain.size());
    return ArrayRef(Plain).drop_front(First).take_front(
        Dice.between(Least, Most));
  };

  MachineBasicBlock &Fork = *Dice.pick(Forks);
  ArrayRef Head = AnyRun(0, 2), Tail = AnyRun(3, 6);
  auto Targets = to_vector(Fork.successors());
  bool Rejoins = Dice.percent(70);
  for (MachineBasicBlock *Target : Targets) {
    MachineBasicBlock *Arm = MF.CreateMachineBasicBlock();
    MF.push_back(Arm);
    Fork.ReplaceUsesOfBlockWith(Target, Arm);
    for (ArrayRef Run : {Head, AnyRun(0, 2), Tail})
      repeat(Run, *Arm, Dice);
    triage::setBranch(*Arm, Rejoins ? *Targets.front() : *Target);
  }
  triage::eraseUnreachableBlocks(MF);
}

} // namespace regproof::fuzz
