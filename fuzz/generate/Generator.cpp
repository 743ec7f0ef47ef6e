#include "fuzz/generate/Generator.h"
#include "fuzz/generate/Exotic.h"
#include "targets/Patterns.h"
#include "triage/edit/Edges.h"
#include "triage/edit/Repair.h"

using namespace llvm;

namespace regproof::fuzz {

void addConditionalBranch(const Catalog &Known, InstrMaker &Maker, Random &Dice,
                          MachineBasicBlock &MBB, MachineBasicBlock &To,
                          MachineBasicBlock &Otherwise) {
  triage::cutExits(MBB);
  if (Known.ComparingBranch) {
    triage::setBranch(MBB, Otherwise);
    Maker.moveTo(MBB, MBB.getFirstTerminator());
    return Maker.addComparingBranch(To);
  }
  Maker.moveTo(MBB, MBB.end());
  Maker.addCompare();
  SmallVector<MachineOperand> Condition{
      MachineOperand::CreateImm(Dice.below(4))};
  if (Known.Box.dialect().ConditionNamesFlags)
    Condition.push_back(
        MachineOperand::CreateReg(Known.Flags, /*isDef=*/false));
  triage::setBranch(MBB, To, Condition, &Otherwise);
}

static bool overlap(const MachineOperand &A, const MachineOperand &B,
                    const TargetRegisterInfo &TRI) {
  if (!A.getReg() || !B.getReg() || !TRI.regsOverlap(A.getReg(), B.getReg()))
    return false;
  return !A.getSubReg() || !B.getSubReg() ||
         (TRI.getSubRegIndexLaneMask(A.getSubReg()) &
          TRI.getSubRegIndexLaneMask(B.getSubReg()))
             .any();
}

bool isWellFormed(const MachineInstr &MI) {
  const TargetSubtargetInfo &Subtarget = MI.getMF()->getSubtarget();
  for (const MachineOperand &Def : MI.defs())
    for (const MachineOperand &Other : MI.explicit_operands()) {
      if (!Def.isReg() || !Other.isReg() || &Other == &Def)
        continue;
      bool IsItsInput =
          Other.isTied() && Def.isTied() &&
          MI.findTiedOperandIdx(Def.getOperandNo()) == Other.getOperandNo();
      if (IsItsInput && (Def.getReg() != Other.getReg() ||
                         Def.getSubReg() != Other.getSubReg()))
        return false;
      // `undef` on a def speaks of all other lanes, so two cannot share one.
      if (Other.isDef() && Def.getReg() == Other.getReg() && Def.getReg())
        return false;
      if ((Other.isDef() || (Def.isEarlyClobber() && !IsItsInput)) &&
          overlap(Def, Other, *Subtarget.getRegisterInfo()))
        return false;
    }
  StringRef Why;
  return Subtarget.getInstrInfo()->verifyInstruction(MI, Why);
}

/// A few registers of related classes, so that they meet in copies.
static void addPool(const Catalog &Known, InstrMaker &Maker, Random &Dice,
                    triage::Traits Allowed) {
  RegClass Main = Allowed[triage::trait::Tuple] ? Dice.pick(Known.Classes)
                                                : Dice.pick(Known.Loads).Holds;
  for (unsigned Count = Dice.between(2, 5); Count; --Count)
    Maker.addDefined(Dice.percent(60)   ? Main
                     : Dice.percent(85) ? Dice.pick(Known.pieces(Main)).Holds
                                        : Dice.pick(Known.Classes));
}

static void addLandingPad(InstrMaker &Maker, Random &Dice,
                          MachineBasicBlock &From) {
  MachineFunction &MF = *From.getParent();
  MachineBasicBlock &Rejoin = Dice.pick(drop_begin(MF));
  if (Rejoin.isEHPad())
    return;
  MachineBasicBlock *Pad = MF.CreateMachineBasicBlock();
  MF.push_back(Pad);
  Pad->setIsEHPad();
  Maker.moveTo(From, From.getFirstTerminator());
  Maker.addCall();
  From.addSuccessorWithoutProb(Pad);
  Maker.moveTo(*Pad, Pad->end());
  Maker.addAny();
  triage::setBranch(*Pad, Rejoin);
}

std::string Generator::generate(uint64_t Seed, const Avoidance &Avoid) {
  Random Dice(Seed);
  triage::Traits Allowed = randomTraits(Dice) & ~Avoid.Traits;
  FlowShape Shape(Dice, Allowed);
  std::unique_ptr<MachineFunction> MF = Known.Box.blank();
  SmallVector<MachineBasicBlock *> Blocks;
  while (Blocks.size() != Shape.Succs.size())
    MF->push_back(Blocks.emplace_back(MF->CreateMachineBasicBlock()));

  const MachineInstr &Argument = *Known.Argument;
  BuildMI(Blocks[0], DebugLoc(), Known.TII.get(TargetOpcode::COPY),
          MF->getRegInfo().createVirtualRegister(
              Argument.getMF()->getRegInfo().getRegClass(
                  Argument.getOperand(0).getReg())))
      .addUse(Argument.getOperand(1).getReg());

  InstrMaker Maker(Known, *MF, Dice, Allowed, Avoid.Opcodes);
  Maker.moveTo(*Blocks[0], Blocks[0]->end());
  addPool(Known, Maker, Dice, Allowed);
  SmallVector<Register> Pool(Maker.inScope());
  unsigned MostPerBlock = 2 + Dice.between(6, 24) / Blocks.size();
  for (auto [MBB, Succs] : zip(Blocks, Shape.Succs)) {
    Maker.moveTo(*MBB, MBB->end());
    for (unsigned Count = Dice.between(1, MostPerBlock); Count; --Count)
      Maker.addAny();
    if (Succs.size() == 2) {
      addConditionalBranch(Known, Maker, Dice, *MBB, *Blocks[Succs[1]],
                           *Blocks[Succs[0]]);
    } else if (Succs.size() == 1) {
      triage::setBranch(*MBB, *Blocks[Succs[0]]);
      if (Allowed[triage::trait::LandingPad] && Dice.percent(15))
        addLandingPad(Maker, Dice, *MBB);
    } else {
      for (Register R : to_vector(Maker.inScope()))
        if (Dice.percent(is_contained(Pool, R) ? 60 : 25))
          Maker.addStores(R);
      Maker.addReturn();
    }
  }
  for (auto [Index, Succs] : enumerate(Shape.Succs))
    if (Succs.size() == 2 && Succs[1] <= Index && Dice.percent(35))
      Maker.addCarried(*Blocks[Succs[1]], *Blocks[Index]);
  return finish(*MF);
}

/// A landing pad sees the registers as they were at the call, so nothing may
/// come between that and the branch.
static void keepThrowingCallLast(MachineBasicBlock &MBB) {
  MachineBasicBlock::succ_iterator Pad =
      find_if(MBB.successors(), std::mem_fn(&MachineBasicBlock::isEHPad));
  if (Pad == MBB.succ_end())
    return;
  auto Call =
      find_if(reverse(MBB), [](MachineInstr &MI) { return MI.isCall(); });
  if (Call == MBB.rend())
    MBB.removeSuccessor(Pad);
  else
    MBB.splice(MBB.getFirstTerminator(), &MBB, &*Call);
}

/// Whether a SUBREG_TO_REG still has the one real def whose zeroes it exposes.
static bool keepsItsPromise(const MachineInstr &MI) {
  const MachineOperand &Source =
      MI.getOperand(MI.getDesc().getNumOperands() - 2);
  const MachineInstr *Def =
      MI.getMF()->getRegInfo().getUniqueVRegDef(Source.getReg());
  return Def && Def == MI.getPrevNode() && !Def->isTransient() &&
         !Source.getSubReg() && !Source.isUndef();
}

static bool clearsRest(const Catalog &Known, const MachineInstr &MI) {
  StringRef Indices = Known.Box.dialect().ClearingSubRegs;
  return MI.isCopy() && MI.getOperand(0).getSubReg() && !Indices.empty() &&
         targets::matches(
             Known.TRI.getSubRegIndexName(MI.getOperand(0).getSubReg()),
             Indices);
}

std::string Generator::finish(MachineFunction &MF) {
  for (MachineBasicBlock &MBB : MF) {
    for (MachineInstr &MI : make_early_inc_range(MBB))
      if (!isWellFormed(MI) || (MI.isSubregToReg() && !keepsItsPromise(MI)))
        MI.eraseFromParent();
      else if (clearsRest(Known, MI))
        MI.getOperand(0).setIsUndef();
    keepThrowingCallLast(MBB);
  }
  triage::eraseUnreachableBlocks(MF);
  // What an erased instruction defined is undefined in its turn.
  for (bool Erased = true; std::exchange(Erased, false);) {
    triage::repairVirtRegs(MF, Captures);
    for (MachineBasicBlock &MBB : MF)
      for (MachineInstr &MI : make_early_inc_range(MBB))
        if (!Known.IsExotic && clobbersEarlyWithUndef(MI)) {
          MI.eraseFromParent();
          Erased = true;
        }
  }
  triage::recomputePhysRegs(MF);
  return Known.Box.print(MF);
}

} // namespace regproof::fuzz
