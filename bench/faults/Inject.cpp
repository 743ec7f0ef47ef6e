#include "bench/faults/Inject.h"
#include "fuzz/generate/Random.h"
#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/LiveRegUnits.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;

namespace regproof::bench {

/// Each would inject the fault at one place.
using Places = std::vector<std::function<void()>>;

static void addVirtualFlags(MachineInstr &MI, LiveIntervals &LIS, Places &All) {
  for (MachineOperand &MO : MI.operands()) {
    if (!MO.isReg() || !MO.getReg().isVirtual() ||
        MO.isDef() != (Next.Is == InjectedFault::Dead))
      continue;
    const LiveInterval &Interval = LIS.getInterval(MO.getReg());
    SlotIndex At = LIS.getInstructionIndex(MI);
    LiveQueryResult Live = Interval.Query(At);
    // On a sub-register, `dead` speaks only of its lanes.
    LaneBitmask Lanes =
        MI.getMF()->getSubtarget().getRegisterInfo()->getSubRegIndexLaneMask(
            MO.getSubReg());
    auto IsLiveOut = [&](const LiveInterval::SubRange &Sub) {
      return (Sub.LaneMask & Lanes).any() && Sub.Query(At).valueOut();
    };
    if (MO.isDef() && (MO.getSubReg() ? any_of(Interval.subranges(), IsLiveOut)
                                      : Live.valueOut() != nullptr))
      All.emplace_back([&MO] { MO.setIsDead(); });
    else if (MO.isUse() && MO.readsReg() && Live.valueIn() && !Live.isKill())
      All.emplace_back([&MO] { MO.setIsKill(); });
  }
}

/// Whether a read of \p Reg, or of a part of it, follows \p From before any
/// write. A read of a wider register does not count: one that is only partly
/// defined may be read.
static bool isReadAlone(MCRegister Reg, MachineBasicBlock &MBB,
                        MachineBasicBlock::instr_iterator From,
                        SmallPtrSetImpl<MachineBasicBlock *> &Seen) {
  const TargetRegisterInfo &TRI =
      *MBB.getParent()->getSubtarget().getRegisterInfo();
  for (MachineInstr &MI : instructionsWithoutDebug(From, MBB.instr_end())) {
    if (any_of(MI.all_uses(), [&](const MachineOperand &MO) {
          return MO.getReg() && MO.readsReg() &&
                 TRI.isSubRegisterEq(Reg, MO.getReg());
        }))
      return true;
    if (MI.modifiesRegister(Reg, &TRI))
      return false;
  }
  return any_of(MBB.successors(), [&](MachineBasicBlock *To) {
    return Seen.insert(To).second &&
           isReadAlone(Reg, *To, To->instr_begin(), Seen);
  });
}

static void noteWhetherLegal(MCRegister Reg, MachineBasicBlock &MBB,
                             MachineBasicBlock::instr_iterator From) {
  SmallPtrSet<MachineBasicBlock *, 8> Seen;
  Next.MayBeLegal = !isReadAlone(Reg, MBB, From, Seen);
}

static void addPhysicalFlags(MachineBasicBlock &MBB, Places &All) {
  const MachineRegisterInfo &MRI = MBB.getParent()->getRegInfo();
  const TargetRegisterInfo &TRI = *MRI.getTargetRegisterInfo();
  LiveRegUnits Live(TRI);
  Live.addLiveOuts(MBB);
  for (MachineInstr &MI : reverse(MBB)) {
    if (MI.isDebugInstr())
      continue;
    for (MachineOperand &MO : MI.explicit_operands()) {
      if (!MO.isReg() || !MO.getReg() || MRI.isReserved(MO.getReg()) ||
          Live.available(MO.getReg()))
        continue;
      if (Next.Is == InjectedFault::PhysicalDead
              ? MO.isDef()
              : MO.readsReg() && !MI.modifiesRegister(MO.getReg(), &TRI))
        All.emplace_back([&] {
          MO.isDef() ? MO.setIsDead() : MO.setIsKill();
          noteWhetherLegal(MO.getReg(), MBB, getBundleEnd(MI.getIterator()));
        });
    }
    Live.stepBackward(MI);
  }
}

static void addIntervalFaults(LiveInterval &Interval, LiveIntervals &LIS,
                              Places &All) {
  for (LiveRange::Segment &Seg : Interval) {
    SlotIndex Cut = Seg.start.isBlock() ? Seg.start : Seg.start.getDeadSlot();
    if (Next.Is == InjectedFault::Short && Cut < Seg.end)
      All.emplace_back([&Interval, Cut, End = Seg.end] {
        Interval.removeSegment(Cut, End);
      });
    if (Next.Is == InjectedFault::Value)
      for (VNInfo *Other : Interval.valnos)
        if (Other != Seg.valno && !Other->isUnused())
          All.emplace_back([&Seg, Other] { Seg.valno = Other; });
    if (Next.Is == InjectedFault::Long && Seg.end.isRegister())
      if (SlotIndex End =
              LIS.getSlotIndexes()->getNextNonNullIndex(Seg.end).getRegSlot();
          End < LIS.getMBBEndIdx(LIS.getMBBFromIndex(Seg.end)) &&
          !Interval.overlaps(Seg.end, End))
        All.emplace_back([&Seg, End] { Seg.end = End; });
  }
}

static void addCodeFaults(MachineInstr &MI, Places &All) {
  const MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  const TargetRegisterInfo &TRI = *MRI.getTargetRegisterInfo();
  if (Next.Is == InjectedFault::Copy && MI.isCopy())
    All.emplace_back([&MI] { MI.eraseFromParent(); });
  for (MachineOperand &MO : MI.all_uses()) {
    if (!MO.getReg().isVirtual() || !MO.readsReg() || MO.isTied())
      continue;
    if (Next.Is == InjectedFault::Undef)
      All.emplace_back([&MO] { MO.setIsUndef(); });
    const TargetRegisterClass *RC = MRI.getRegClass(MO.getReg());
    if (unsigned Own = MO.getSubReg(); Own && Next.Is == InjectedFault::Lane)
      for (unsigned Other : seq(1U, TRI.getNumSubRegIndices()))
        if (Other != Own && TRI.getSubClassWithSubReg(RC, Other) == RC &&
            TRI.getSubRegisterClass(RC, Other) &&
            TRI.getSubRegIdxSize(Other) == TRI.getSubRegIdxSize(Own))
          All.emplace_back([&MO, Other] { MO.setSubReg(Other); });
  }
}

static Places placesIn(MachineFunction &MF, LiveIntervals *LIS) {
  Places All;
  for (MachineBasicBlock &MBB : MF) {
    if (Next.Is == InjectedFault::LiveIn)
      for (const MachineBasicBlock::RegisterMaskPair &In : MBB.liveins())
        All.emplace_back([&MBB, Reg = In.PhysReg] {
          MBB.removeLiveIn(Reg);
          noteWhetherLegal(Reg, MBB, MBB.instr_begin());
          const TargetRegisterInfo &TRI =
              *MBB.getParent()->getSubtarget().getRegisterInfo();
          // Lists may name a register twice, through two tuples.
          Next.MayBeLegal |= any_of(MBB.liveins(), [&](auto &Other) {
            return TRI.regsOverlap(Other.PhysReg, Reg);
          });
        });
    else if (isAfterAllocation(Next.Is))
      addPhysicalFlags(MBB, All);
    for (MachineInstr &MI : instructionsWithoutDebug(MBB.begin(), MBB.end()))
      if (isInCode(Next.Is))
        addCodeFaults(MI, All);
      else if (Next.Is <= InjectedFault::Dead)
        addVirtualFlags(MI, *LIS, All);
  }
  if (LIS)
    for (unsigned Index : seq(MF.getRegInfo().getNumVirtRegs()))
      if (Register R = Register::index2VirtReg(Index);
          !MF.getRegInfo().reg_nodbg_empty(R))
        addIntervalFaults(LIS->getInterval(R), *LIS, All);
  return All;
}

namespace {

template <bool KeepsIntervals> struct Injector final : MachineFunctionPass {
  static inline char ID;
  Injector() : MachineFunctionPass(ID) {}

  void getAnalysisUsage(AnalysisUsage &AU) const override {
    if (KeepsIntervals)
      AU.addRequired<LiveIntervalsWrapperPass>().setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(AU);
  }
  bool runOnMachineFunction(MachineFunction &MF) override {
    Places All = placesIn(
        MF, KeepsIntervals ? &getAnalysis<LiveIntervalsWrapperPass>().getLIS()
                           : nullptr);
    Next.IsDone = !All.empty();
    if (Next.IsDone)
      fuzz::Random(Next.Seed).pick(All)();
    return Next.IsDone;
  }
};

} // namespace

static const RegisterPass<Injector<true>>
    Beside("inject-beside", "Injects a fault, and keeps intervals");
static const RegisterPass<Injector<false>> Alone("inject", "Injects a fault");

StringRef injectorFor(InjectedFault F) {
  return isInCode(F) || isAfterAllocation(F) ? Alone.getPassArgument()
                                             : Beside.getPassArgument();
}

} // namespace regproof::bench
