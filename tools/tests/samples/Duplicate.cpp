// Gives the last predecessor of a small join block a copy of that block.
//
// The slip: it takes a use that the old block still dominates to need no
// repair. In a loop, the copy can have run since.

#include "tools/tests/samples/Sample.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/CodeGen/MachineDominators.h"
#include "llvm/CodeGen/MachineSSAUpdater.h"

using namespace llvm;

namespace regproof::samples {

/// Each register that a block defines, and the one that its copy does.
using Renaming = MapVector<Register, Register>;

static bool hasPlainExits(const Workbench &W, MachineBasicBlock &MBB) {
  MachineBasicBlock *Taken = nullptr, *Otherwise = nullptr;
  SmallVector<MachineOperand> Condition;
  return !W.TII.analyzeBranch(MBB, Taken, Otherwise, Condition) &&
         all_of(MBB.successors(), [](MachineBasicBlock *Succ) {
           return Succ->livein_empty() && !Succ->isEHPad() &&
                  !Succ->hasAddressTaken();
         });
}

static bool isWorthCopying(const Workbench &W, MachineBasicBlock &MBB) {
  constexpr unsigned MostInstrs = 16;
  return MBB.pred_size() > 1 && hasPlainExits(W, MBB) &&
         hasNItemsOrLess(MBB.getFirstNonPHI(), MBB.end(), MostInstrs) &&
         none_of(MBB, [](const MachineInstr &MI) {
           return MI.isCall() || MI.isNotDuplicable() || MI.isDebugInstr() ||
                  MI.hasUnmodeledSideEffects();
         });
}

static MachineOperand &incoming(MachineInstr &Phi, MachineBasicBlock &From) {
  unsigned Index = 1;
  while (Phi.getOperand(Index + 1).getMBB() != &From)
    Index += 2;
  return Phi.getOperand(Index);
}

static void rename(MachineOperand &Use, const Renaming &Names) {
  if (Register New = Names.lookup(Use.getReg()))
    Use.setReg(New);
}

static Renaming fillCopy(const Workbench &W, MachineBasicBlock &Copy,
                         MachineBasicBlock &MBB, MachineBasicBlock &Pred) {
  Renaming Names;
  for (MachineInstr &MI : MBB) {
    MachineInstr &New =
        MI.isPHI() ? *BuildMI(&Copy, DebugLoc(), W.TII.get(TargetOpcode::COPY))
                          .add(MI.getOperand(0))
                          .add(incoming(MI, Pred))
                          .getInstr()
                   : W.TII.duplicate(Copy, Copy.end(), MI);
    if (!MI.isPHI())
      for (MachineOperand &Use : New.all_uses())
        rename(Use, Names);
    for (MachineOperand &Def : New.all_defs())
      if (Register Old = Def.getReg(); Old.isVirtual())
        Def.setReg(Names[Old] = W.MRI.cloneVirtualRegister(Old));
  }
  return Names;
}

static void connect(MachineBasicBlock &Copy, MachineBasicBlock &MBB,
                    MachineBasicBlock &Pred, const Renaming &Names) {
  for (MachineBasicBlock::succ_iterator Succ = MBB.succ_begin();
       Succ != MBB.succ_end(); ++Succ) {
    Copy.copySuccessor(&MBB, Succ);
    for (MachineInstr &Phi : (*Succ)->phis()) {
      MachineInstrBuilder(*MBB.getParent(), Phi)
          .add(MachineOperand(incoming(Phi, MBB)))
          .addMBB(&Copy);
      rename(incoming(Phi, Copy), Names);
    }
  }
  for (MachineInstr &Phi : MBB.phis()) {
    unsigned Index = incoming(Phi, Pred).getOperandNo();
    Phi.removeOperand(Index + 1);
    Phi.removeOperand(Index);
  }
  Pred.ReplaceUsesOfBlockWith(&MBB, &Copy);
}

static void restoreSSA(const Workbench &W, MachineBasicBlock &MBB,
                       MachineBasicBlock &Copy, const Renaming &Names) {
  MachineDominatorTree Dominators(W.MF);
  auto NeedsRepair = [&](const MachineInstr &Reader) {
    return Reader.isPHI() ||
           (Reader.getParent() != &MBB &&
            !(W.IsWrong && Reader.getParent() != &Copy &&
              Dominators.dominates(&MBB, Reader.getParent())));
  };
  MachineSSAUpdater Updater(W.MF);
  for (auto [Old, New] : Names) {
    Updater.Initialize(Old);
    Updater.AddAvailableValue(&MBB, Old);
    Updater.AddAvailableValue(&Copy, New);
    for (MachineOperand *Use :
         to_vector(make_pointer_range(W.MRI.use_operands(Old))))
      if (Use->isDebug())
        Use->setReg(Register());
      else if (NeedsRepair(*Use->getParent()))
        Updater.RewriteUse(*Use);
  }
}

static bool duplicateJoins(const Workbench &W) {
  bool Changed = false;
  for (MachineBasicBlock *MBB : to_vector(make_pointer_range(W.MF))) {
    if (!isWorthCopying(W, *MBB))
      continue;
    MachineBasicBlock *Pred = *max_element(
        MBB->predecessors(), [](MachineBasicBlock *A, MachineBasicBlock *B) {
          return A->getNumber() < B->getNumber();
        });
    if (!hasPlainExits(W, *Pred))
      continue;
    for (MachineBasicBlock *Each : {MBB, Pred})
      if (MachineBasicBlock *Next =
              Each->getFallThrough(/*JumpToFallThrough=*/false))
        W.TII.insertUnconditionalBranch(*Each, Next, DebugLoc());

    MachineBasicBlock *Copy = W.MF.CreateMachineBasicBlock();
    W.MF.push_back(Copy);
    Renaming Names = fillCopy(W, *Copy, *MBB, *Pred);
    connect(*Copy, *MBB, *Pred, Names);
    restoreSSA(W, *MBB, *Copy, Names);
    Changed = true;
  }
  if (!Changed)
    return false;
  W.MF.getProperties().reset(MachineFunctionProperties::Property::NoPHIs);
  for (unsigned Index : seq(W.MRI.getNumVirtRegs()))
    W.MRI.clearKillFlags(Register::index2VirtReg(Index));
  return true;
}

static const SamplePair<duplicateJoins> Passes("duplicate");

} // namespace regproof::samples
