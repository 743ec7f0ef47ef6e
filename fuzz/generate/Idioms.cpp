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

/// A constant goes into or comes out of a part of a register, through a copy
/// that cannot be joined.
void InstrMaker::addConstantPart() {
  RegClass Whole = anyClass();
  ClassPart Part = Dice.pick(Known.pieces(Whole));
  RegClass Fits =
      Part.SubReg
          ? Known.TRI.getMatchingSuperRegClass(Whole, Part.Holds, Part.SubReg)
          : nullptr;
  if (!Known.isRoomy(Fits) ||
      Known.opcodes(Part.Holds, Catalog::Constant).empty())
    return;
  SmallVector<Register, 16> Outer = std::exchange(Scope, {});
  SubRegister Source{fresh(Fits).Reg, Part.SubReg}, Copy = fresh(Part.Holds);
  if (Dice.percent(50))
    std::swap(Source, Copy);
  Scope = {Source.Reg};
  addComputation(Part.Holds, Catalog::Constant);
  addCopy(def(Copy), use(Source));
  Scope = {Copy.Reg};
  addComputation(Part.Holds, Catalog::Tied);
  addStores(Source.Reg);
  addStores(Copy.Reg);
  Scope = std::move(Outer);
}

/// Stores \p R, and now and then a part of it, which gives it sub-ranges.
void InstrMaker::addReads(Register R) {
  addStores(R);
  RegClass RC = MRI.getRegClass(R);
  ClassPart Part = Dice.pick(Known.pieces(Known.widest(RC)));
  if (Part.SubReg && may(triage::trait::SubRegister, 50) &&
      Known.TRI.getSubClassWithSubReg(RC, Part.SubReg) == RC) {
    Register Piece = fresh(Part.Holds).Reg;
    addCopy(def({Piece}), use({R, Part.SubReg}));
    addStores(Piece);
  }
}

/// Computes a value from \p Old, and copies it back. Only commuting the
/// computation can remove that copy.
void InstrMaker::addCommutable(Register Old) {
  RegClass RC = Known.widest(MRI.getRegClass(Old));
  if (Known.opcodes(RC, Catalog::TiedCommutable).empty())
    return;
  Scope.clear();
  addOpcode(Dice.pick(Known.opcodes(RC, Catalog::TiedCommutable)));
  MachineInstr &MI = *std::prev(Before);
  unsigned Tied = 0, Other = TargetInstrInfo::CommuteAnyOperandIndex;
  if (!MI.isRegTiedToUseOperand(0, &Tied) ||
      !Known.TII.findCommutedOpIndices(MI, Tied, Other))
    return;
  MachineOperand &Result = MI.getOperand(0), &Input = MI.getOperand(Other);
  if (Result.getSubReg() || Input.getSubReg() || Input.isTied() ||
      !MRI.constrainRegClass(Old, MRI.getRegClass(Input.getReg()), 4))
    return;
  Input.setReg(Old);
  Register New = Result.getReg();
  for (unsigned Count = Dice.between(1, 2); Count; --Count) {
    addCopy(def({Old}), use({New}));
    Scope = {New};
    if (may(triage::trait::DebugValue, 50))
      addDebugValue();
    addReads(Dice.percent(50) ? New : Old);
  }
}

void InstrMaker::addCarried(MachineBasicBlock &Header,
                            MachineBasicBlock &Latch) {
  RegClass RC = Dice.pick(Known.Loads).Holds;
  moveTo(MF.front(), MF.front().getFirstTerminator());
  Register Old = addDefined(RC);
  moveTo(Header, Header.begin());
  if (may(triage::trait::Commutable, 60))
    return addCommutable(Old);

  Register New = MRI.createVirtualRegister(RC);
  auto Update = [&] {
    Scope = {New};
    addComputation(RC,
                   Dice.percent(50) ? Catalog::Tied : Catalog::TiedCommutable);
    addReads(New);
  };
  addCopy(def({New}), use({Old}));
  Update();
  addReads(Old);
  moveTo(Latch, Latch.getFirstTerminator());
  addCopy(def({Old}), use({New}));
  if (Dice.percent(50))
    Update();
}

void addSpillChain(const Catalog &Known, MachineFunction &MF, Random &Dice) {
  MachineBasicBlock &MBB = Dice.pick(MF);
  SmallVector<MCPhysReg> Chain(
      Known.registers(Dice.pick(Known.Loads).Holds).take_front(8));
  Dice.shuffle(Chain);
  Chain.truncate(std::min<size_t>(Chain.size(), Dice.between(4, 6)));
  auto End = find_if(
      MBB, [](MachineInstr &MI) { return MI.isCall() || MI.isTerminator(); });
  auto First = End;
  for (unsigned Inside = Dice.below(3); Inside && First != MBB.begin();
       --Inside)
    --First;
  auto Copy = [&](auto Before, MCPhysReg To, MCPhysReg From) {
    return BuildMI(MBB, Before, DebugLoc(), Known.TII.get(TargetOpcode::COPY))
        .addDef(To, RegState::Renamable)
        .addUse(From, RegState::Renamable);
  };
  for (auto [Outer, Inner] : zip(Chain, drop_begin(Chain)))
    Copy(First, Outer, Inner);
  for (auto [Outer, Inner] : zip(Chain, drop_begin(Chain)))
    End = Copy(End, Inner, Outer).getInstr();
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
