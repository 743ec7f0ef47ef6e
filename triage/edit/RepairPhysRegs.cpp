#include "compat/Registers.h"
#include "targets/Registers.h"
#include "triage/edit/Repair.h"
#include "llvm/CodeGen/LivePhysRegs.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;
using regproof::oracle::UnitSet;

namespace regproof::triage {

namespace {

/// Which register units are defined on every path, by the flags as they stand.
class DefinedUnits {
public:
  /// \p Allowed bounds what a block can be entered with.
  DefinedUnits(MachineFunction &MF,
               function_ref<UnitSet(const MachineBasicBlock &)> Allowed);

  const UnitSet &atEntry(const MachineBasicBlock &MBB) const {
    return In[MBB.getNumber()];
  }

  /// Visits each read that lacks some of its units, and says if it lacks all.
  void forEachShortRead(function_ref<void(MachineOperand &, bool)> Visit) const;

private:
  void step(const MachineInstr &MI, UnitSet &Defined) const;
  const UnitSet &units(const MachineOperand &MO) const {
    return Machine.units(oracle::Reg(MO.getReg().id()));
  }

  MachineFunction &MF;
  const oracle::Target &Machine;
  std::vector<UnitSet> In;
};

} // namespace

static bool isTracked(const MachineOperand &MO) {
  return MO.isReg() && MO.getReg().isPhysical() && !MO.isDebug() &&
         !MO.getParent()->getMF()->getRegInfo().isReserved(MO.getReg());
}

DefinedUnits::DefinedUnits(
    MachineFunction &MF,
    function_ref<UnitSet(const MachineBasicBlock &)> Allowed)
    : MF(MF), Machine(*targets::describeTarget(MF)), In(MF.getNumBlockIDs()) {
  for (const MachineBasicBlock &MBB : MF)
    In[MBB.getNumber()] = Allowed(MBB);
  for (bool Changed = true; std::exchange(Changed, false);)
    for (const MachineBasicBlock &MBB : MF) {
      UnitSet Defined = atEntry(MBB);
      for (const MachineInstr &MI : MBB.instrs())
        step(MI, Defined);
      for (const MachineBasicBlock *Succ : MBB.successors()) {
        // What a landing pad lists comes from the unwinder.
        if (Succ->isEHPad())
          continue;
        UnitSet &Entry = In[Succ->getNumber()];
        Changed |= !(Entry - Defined).empty();
        Entry = Entry & Defined;
      }
    }
}

void DefinedUnits::step(const MachineInstr &MI, UnitSet &Defined) const {
  if (MI.isBundle())
    return;
  for (const MachineOperand &MO : MI.operands())
    if (isTracked(MO) && (MO.isKill() || MO.isDead()))
      Defined -= units(MO);
    else if (MO.isRegMask())
      UnitSet(Defined).forEach([&](oracle::Unit U) {
        if (MO.clobbersPhysReg(Machine.UnitRoots[index(U)].id()))
          Defined.erase(U);
      });
  for (const MachineOperand &MO : MI.all_defs())
    if (isTracked(MO) && !MO.isDead())
      Defined |= units(MO);
}

/// Our units ignore the top of an AArch64 register, which every write clears.
/// LLVM's intervals do not, and need a def of all that is read.
static bool outgrowsItsDef(const MachineOperand &Read) {
  const MachineInstr &Reader = *Read.getParent();
  const MachineRegisterInfo &MRI = Reader.getMF()->getRegInfo();
  const TargetRegisterInfo *TRI = MRI.getTargetRegisterInfo();
  if (MRI.getNumVirtRegs())
    for (const MachineInstr *MI = &Reader; (MI = MI->getPrevNode());)
      if (MI->modifiesRegister(Read.getReg(), TRI))
        return !MI->definesRegister(Read.getReg(), TRI);
  return false;
}

void DefinedUnits::forEachShortRead(
    function_ref<void(MachineOperand &, bool)> Visit) const {
  for (MachineBasicBlock &MBB : MF) {
    UnitSet Defined = atEntry(MBB);
    for (MachineInstr &MI : MBB.instrs()) {
      for (MachineOperand &MO : MI.all_uses())
        if (isTracked(MO) && !MO.isUndef() &&
            (!(units(MO) - Defined).empty() || outgrowsItsDef(MO)))
          Visit(MO, (units(MO) & Defined).empty());
      step(MI, Defined);
    }
  }
}

void repairPhysRegs(MachineFunction &MF) {
  if (!MF.getRegInfo().tracksLiveness())
    return;
  const oracle::Target &Machine = *targets::describeTarget(MF);
  auto UnitsOf = [&](Register R) { return Machine.units(oracle::Reg(R.id())); };
  UnitSet Pristine;
  for (unsigned R : MF.getFrameInfo().getPristineRegs(MF).set_bits())
    Pristine |= UnitsOf(R);

  DefinedUnits Defined(MF, [&](const MachineBasicBlock &MBB) {
    UnitSet Listed = Pristine;
    for (const auto &In : MBB.liveins())
      Listed |= UnitsOf(In.PhysReg);
    return Listed;
  });
  Defined.forEachShortRead(
      [](MachineOperand &MO, bool LacksAll) { MO.setIsUndef(LacksAll); });
  for (MachineBasicBlock &MBB : MF)
    for (auto In = MBB.livein_begin(); In != MBB.livein_end();)
      In = (UnitsOf(In->PhysReg) & Defined.atEntry(MBB)).empty()
               ? MBB.removeLiveIn(In)
               : std::next(In);
}

static void setFlags(MachineBasicBlock &MBB, bool WithKills) {
  const MachineRegisterInfo &MRI = MBB.getParent()->getRegInfo();
  LivePhysRegs Live(*MRI.getTargetRegisterInfo());
  Live.addLiveOuts(MBB);
  for (MachineInstr &MI : reverse(MBB)) {
    if (MI.isDebugInstr())
      continue;
    for (MachineOperand &MO : MI.all_defs())
      if (isTracked(MO))
        MO.setIsDead(Live.available(MRI, MO.getReg()));
    Live.removeDefs(MI);
    for (MachineOperand &MO : MI.all_uses())
      if (WithKills && isTracked(MO) && !MO.isUndef())
        MO.setIsKill(Live.available(MRI, MO.getReg()));
    Live.addUses(MI);
  }
}

void recomputePhysRegs(MachineFunction &MF) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  const oracle::Target &Machine = *targets::describeTarget(MF);
  bool IsAllocated = !MRI.getNumVirtRegs();
  UnitSet Unallocatable = Machine.AllUnits;
  for (const TargetRegisterClass *RC :
       compat::registerClasses(*MRI.getTargetRegisterInfo()))
    if (RC->isAllocatable())
      for (MCPhysReg R : *RC)
        Unallocatable -= Machine.units(oracle::Reg(R));

  for (MachineBasicBlock &MBB : MF) {
    MBB.clearLiveIns();
    for (MachineInstr &MI : MBB)
      for (MachineOperand &MO : make_filter_range(MI.operands(), isTracked))
        MO.isDef() ? MO.setIsDead(false) : MO.setIsKill(false);
  }
  DefinedUnits(MF, [&](const MachineBasicBlock &MBB) {
    return MBB.isEHPad()                       ? UnitSet()
           : IsAllocated || MBB.isEntryBlock() ? Machine.AllUnits
                                               : Unallocatable;
  }).forEachShortRead([&](MachineOperand &MO, bool) {
    MachineInstr &MI = *MO.getParent();
    MachineBasicBlock &MBB = *MI.getParent();
    BuildMI(MBB, MI.isTerminator() ? MBB.getFirstTerminator() : MI, DebugLoc(),
            MF.getSubtarget().getInstrInfo()->get(TargetOpcode::IMPLICIT_DEF),
            MO.getReg());
  });

  SmallVector<MachineBasicBlock *> Blocks(make_pointer_range(reverse(MF)));
  fullyRecomputeLiveIns(Blocks);
  for (MachineBasicBlock *MBB : Blocks)
    setFlags(*MBB, /*WithKills=*/IsAllocated);
}

} // namespace regproof::triage
