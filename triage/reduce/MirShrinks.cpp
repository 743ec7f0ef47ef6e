#include "compat/CodeGen.h"
#include "triage/edit/Edges.h"
#include "triage/reduce/Shrinks.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace regproof::triage {

static const TargetInstrInfo &instrInfo(const MachineFunction &MF) {
  return *MF.getSubtarget().getInstrInfo();
}

/// Ends \p MBB with a return like one that the function has, if it has one.
static void returnEarly(MachineBasicBlock &MBB) {
  MachineFunction &MF = *MBB.getParent();
  cutExits(MBB);
  auto Other = find_if(MF, [](const MachineBasicBlock &Each) {
    return Each.isReturnBlock() && Each.succ_empty();
  });
  if (Other == MF.end())
    return;
  MachineInstr &Return = *MF.CloneMachineInstr(&Other->back());
  MBB.push_back(&Return);
  // Before allocation, the results are set in the block that returns.
  const MCInstrDesc &Desc = Return.getDesc();
  if (MF.getRegInfo().getNumVirtRegs())
    for (unsigned Index :
         reverse(seq<unsigned>(Desc.getNumOperands(), Return.getNumOperands())))
      if (const MachineOperand &MO = Return.getOperand(Index);
          MO.isReg() && MO.isUse() &&
          !is_contained(Desc.implicit_uses(), MO.getReg()))
        Return.removeOperand(Index);
}

static void resolvePhis(MachineBasicBlock &MBB) {
  for (MachineInstr &Phi : make_early_inc_range(MBB.phis()))
    if (Phi.getNumOperands() == 3) {
      BuildMI(MBB, MBB.getFirstNonPHI(), DebugLoc(),
              instrInfo(*MBB.getParent()).get(TargetOpcode::COPY))
          .add(Phi.getOperand(0))
          .add(Phi.getOperand(1));
      Phi.eraseFromParent();
    }
}

static void absorbSuccessor(MachineBasicBlock &MBB) {
  MachineBasicBlock &Next = **MBB.succ_begin();
  resolvePhis(Next);
  cutExits(MBB);
  MBB.splice(MBB.end(), &Next, Next.begin(), Next.end());
  MBB.transferSuccessorsAndUpdatePHIs(&Next);
}

static void bypass(MachineBasicBlock &MBB) {
  MachineBasicBlock *Next = *MBB.succ_begin();
  for (MachineBasicBlock *Pred : to_vector(MBB.predecessors())) {
    for (MachineInstr &Phi : Next->phis())
      for (unsigned Index = 1, End = Phi.getNumOperands(); Index != End;
           Index += 2)
        if (Phi.getOperand(Index + 1).getMBB() == &MBB &&
            !Pred->isSuccessor(Next))
          MachineInstrBuilder(*MBB.getParent(), Phi)
              .add(MachineOperand(Phi.getOperand(Index)))
              .addMBB(Pred);
    Pred->ReplaceUsesOfBlockWith(&MBB, Next);
  }
}

/// Jumps that the layout makes needless.
static void dropJumps(MachineFunction &MF) {
  for (MachineBasicBlock &MBB : MF)
    if (!MBB.empty() && MBB.back().isUnconditionalBranch() &&
        MBB.back().getOperand(0).isMBB() &&
        MBB.isLayoutSuccessor(MBB.back().getOperand(0).getMBB()))
      MBB.back().eraseFromParent();
}

static Shrink graphShrink(MachineFunction &MF, Shrink Edit) {
  return [&MF, Edit = std::move(Edit)] {
    spellOutJumps(MF);
    Edit();
    eraseUnreachableBlocks(MF);
    dropJumps(MF);
  };
}

std::vector<Shrink> exitShrinks(MachineFunction &MF) {
  std::vector<Shrink> All;
  for (MachineBasicBlock &MBB : MF)
    if (!MBB.succ_empty())
      All.push_back(graphShrink(MF, [&MBB] { returnEarly(MBB); }));
  return All;
}

std::vector<Shrink> blockShrinks(MachineFunction &MF) {
  std::vector<Shrink> All;
  auto Add = [&](Shrink Edit) {
    All.push_back(graphShrink(MF, std::move(Edit)));
  };
  for (MachineBasicBlock &MBB : MF) {
    for (MachineBasicBlock *Succ : MBB.successors())
      if (MBB.succ_size() > 1 && !Succ->isEHPad())
        Add([&MBB, Succ] { setBranch(MBB, *Succ); });
    if (MBB.succ_size() != 1 || MBB.isSuccessor(&MBB))
      continue;
    if ((*MBB.succ_begin())->pred_size() == 1)
      Add([&MBB] { absorbSuccessor(MBB); });
    else if (!MBB.isEntryBlock() && !MBB.isEHPad())
      Add([&MBB] { bypass(MBB); });
  }
  Add([] {});
  return All;
}

static void straighten(ArrayRef<MachineBasicBlock *> Run, bool Skips) {
  MachineFunction &MF = *Run.front()->getParent();
  DenseMap<const MachineBasicBlock *, int> Place;
  for (auto [Index, MBB] : enumerate(ReversePostOrderTraversal(&MF)))
    Place[MBB] = Index;
  for (MachineBasicBlock *MBB : Run) {
    SmallVector<MachineBasicBlock *> Ahead;
    for (MachineBasicBlock *Succ : MBB->successors())
      if (!Succ->isEHPad() && Place[Succ] > Place[MBB])
        Ahead.push_back(Succ);
    sort(Ahead, [&](auto *A, auto *B) { return Place[A] < Place[B]; });
    if (MBB->succ_size() > 1 && !Ahead.empty())
      setBranch(*MBB, *(Skips ? Ahead.back() : Ahead.front()));
  }
  eraseUnreachableBlocks(MF);

  SmallPtrSet<const MachineBasicBlock *, 16> InRun(Run.begin(), Run.end());
  for (MachineBasicBlock &MBB : MF)
    while (InRun.contains(&MBB) && MBB.succ_size() == 1 &&
           !MBB.isSuccessor(&MBB) && InRun.contains(*MBB.succ_begin()) &&
           (*MBB.succ_begin())->pred_size() == 1)
      absorbSuccessor(MBB);
}

std::vector<Shrink> pathShrinks(MachineFunction &MF, unsigned Chunk,
                                bool Skips) {
  std::vector<Shrink> All;
  std::vector<MachineBasicBlock *> Run;
  unsigned Size = 0;
  for (MachineBasicBlock &MBB : reverse(MF)) {
    Run.push_back(&MBB);
    Size += MBB.size();
    if (Size < Chunk && !MBB.isEntryBlock())
      continue;
    if (Run.size() > 1 || MBB.succ_size() > 1)
      All.push_back(graphShrink(MF, [Run, Skips] { straighten(Run, Skips); }));
    Run.clear();
    Size = 0;
  }
  return All;
}

static void erase(MachineInstr &MI) {
  compat::forgetCall(MI);
  MI.eraseFromParent();
}

std::vector<std::vector<MachineInstr *>> instrRuns(MachineFunction &MF,
                                                   unsigned Chunk) {
  // From the end, so that readers go before what they read.
  std::vector<std::vector<MachineInstr *>> Runs;
  for (MachineBasicBlock &MBB : reverse(MF))
    for (MachineInstr &MI : reverse(MBB)) {
      if (MI.isTerminator())
        continue;
      if (Runs.empty() || Runs.back().size() == Chunk)
        Runs.emplace_back();
      Runs.back().push_back(&MI);
    }
  return Runs;
}

std::vector<Shrink> instrShrinks(MachineFunction &MF, unsigned Chunk) {
  std::vector<Shrink> All;
  for (std::vector<MachineInstr *> &Run : instrRuns(MF, Chunk))
    All.emplace_back([Run = std::move(Run)] {
      for (MachineInstr *MI : Run)
        erase(*MI);
    });
  return All;
}

/// `%1 = OP %0` goes, and %0 stands in for %1 everywhere.
static void addForwarding(MachineInstr &MI, std::vector<Shrink> &All) {
  MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  if (MI.getNumExplicitDefs() != 1 || !MI.getOperand(0).getReg().isVirtual() ||
      MI.getOperand(0).getSubReg() || MI.isTerminator())
    return;
  Register Result = MI.getOperand(0).getReg();
  // The function's first register is always at hand, too.
  SmallVector<Register> StandIns{Register::index2VirtReg(0)};
  for (const MachineOperand &Use : MI.all_uses())
    if (Use.getReg().isVirtual() && !is_contained(StandIns, Use.getReg()))
      StandIns.push_back(Use.getReg());
  for (Register StandIn : reverse(StandIns))
    if (StandIn != Result && MRI.getRegClassOrNull(StandIn) &&
        MRI.getRegClassOrNull(Result) &&
        MRI.getTargetRegisterInfo()->getCommonSubClass(
            MRI.getRegClass(Result), MRI.getRegClass(StandIn)))
      All.emplace_back([&MI, &MRI, Result, StandIn] {
        erase(MI);
        MRI.constrainRegClass(StandIn, MRI.getRegClass(Result));
        MRI.replaceRegWith(Result, StandIn);
      });
}

/// A register of which only one part is ever named becomes that part.
static void addNarrowing(MachineRegisterInfo &MRI, Register R,
                         std::vector<Shrink> &All) {
  const TargetRegisterInfo &TRI = *MRI.getTargetRegisterInfo();
  unsigned SubReg = MRI.reg_empty(R) ? 0 : MRI.reg_begin(R)->getSubReg();
  if (!SubReg || any_of(MRI.reg_operands(R), [&](const MachineOperand &MO) {
        return MO.getSubReg() != SubReg;
      }))
    return;
  const TargetRegisterClass *Part =
      TRI.getSubRegisterClass(MRI.getRegClass(R), SubReg);
  if (Part && Part->isAllocatable())
    All.emplace_back([&MRI, R, Part] {
      MRI.setRegClass(R, Part);
      for (MachineOperand &MO : MRI.reg_operands(R)) {
        MO.setSubReg(0);
        MO.setIsUndef(MO.isUse() && MO.isUndef());
      }
    });
}

/// Ties go by position, so no tied operand may move up.
static bool isPastAllTies(const MachineOperand &MO) {
  return none_of(
      drop_begin(MO.getParent()->operands(), MO.getOperandNo()),
      [](const MachineOperand &Next) { return Next.isReg() && Next.isTied(); });
}

std::vector<Shrink> operandShrinks(MachineFunction &MF) {
  std::vector<Shrink> All;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB) {
      addForwarding(MI, All);
      const MCInstrDesc &Desc = MI.getDesc();
      for (MachineOperand &MO : MI.implicit_operands())
        if (MO.isReg() && isPastAllTies(MO) && !MI.isBundle() &&
            !is_contained(MO.isDef() ? Desc.implicit_defs()
                                     : Desc.implicit_uses(),
                          MO.getReg()))
          All.emplace_back([&MI, &MO] { MI.removeOperand(MO.getOperandNo()); });
      if (!MI.memoperands_empty())
        All.emplace_back([&MF, &MI] { MI.dropMemRefs(MF); });
      for (MachineOperand &Def : MI.all_defs())
        if (Def.isEarlyClobber() && !MI.isInlineAsm() &&
            Desc.getOperandConstraint(Def.getOperandNo(), MCOI::EARLY_CLOBBER) <
                0)
          All.emplace_back([&Def] { Def.setIsEarlyClobber(false); });
    }
  for (unsigned Index : seq(MF.getRegInfo().getNumVirtRegs()))
    addNarrowing(MF.getRegInfo(), Register::index2VirtReg(Index), All);
  for (MachineBasicBlock &MBB : MF)
    if (MF.getRegInfo().tracksLiveness())
      for (const auto &In : MBB.liveins())
        All.emplace_back([&MBB, R = In.PhysReg] { MBB.removeLiveIn(R); });
  return All;
}

} // namespace regproof::triage
