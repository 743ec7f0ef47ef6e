#include "execute/finish/Assign.h"
#include "compat/CodeGen.h"
#include "compat/Registers.h"
#include "targets/RegisterLayout.h"
#include "llvm/CodeGen/LivePhysRegs.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/CodeGen/TargetLowering.h"

using namespace llvm;

namespace regproof::execute {

void assign(MachineInstr &MI, function_ref<MCRegister(Register)> PhysOf) {
  const TargetRegisterInfo &TRI = *MI.getMF()->getSubtarget().getRegisterInfo();
  SmallVector<MCRegister, 1> Started;
  for (MachineOperand &MO : MI.operands())
    if (MO.isReg() && MO.getReg().isVirtual())
      if (MCRegister R = PhysOf(MO.getReg())) {
        if (MO.isDef() && MO.getSubReg() && MO.isUndef())
          Started.push_back(R);
        MO.substPhysReg(R, TRI);
      }
  for (MCRegister R : Started)
    MI.addRegisterDefined(R, &TRI);
}

namespace {
/// Gives each virtual register a physical one that overlaps no other, which
/// needs no liveness.
struct ApartAssignment {
  SmallVector<MCRegister> Taken;
  DenseMap<Register, MCRegister> Chosen;

  void reserveFor(const MachineInstr &MI) {
    for (const MachineOperand &MO : MI.operands())
      if (MO.isReg() && MO.getReg().isPhysical())
        Taken.push_back(MO.getReg());
  }
  /// \returns false if the registers run out.
  bool chooseFor(const MachineInstr &MI);
  void applyTo(MachineInstr &MI) const {
    assign(MI, [&](Register R) { return Chosen.lookup(R); });
  }
};
} // namespace

bool ApartAssignment::chooseFor(const MachineInstr &MI) {
  const MachineFunction &MF = *MI.getMF();
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  const TargetRegisterInfo &TRI = *MRI.getTargetRegisterInfo();
  for (const MachineOperand &MO : reverse(MI.operands())) {
    if (!MO.isReg() || !MO.getReg().isVirtual() || Chosen.contains(MO.getReg()))
      continue;
    if (MO.isDef() && MO.isTied()) {
      Register Use =
          MI.getOperand(MI.findTiedOperandIdx(MO.getOperandNo())).getReg();
      Chosen[MO.getReg()] = Chosen.lookup(Use);
      continue;
    }
    ArrayRef Order = compat::allocationOrder(*MRI.getRegClass(MO.getReg()), MF);
    const MCPhysReg *Free = find_if(Order, [&](MCPhysReg R) {
      return !MRI.isReserved(R) && none_of(Taken, [&](MCRegister Other) {
        return TRI.regsOverlap(R, Other);
      });
    });
    if (Free == Order.end())
      return false;
    Taken.push_back(Chosen[MO.getReg()] = *Free);
  }
  return true;
}

/// Copies a tuple by its elements, which LLVM can do if it cannot do the whole.
static void splitCopy(MachineInstr &Copy) {
  const targets::RegisterLayout &Bits =
      targets::RegisterLayout::of(*Copy.getMF());
  const MachineOperand &To = Copy.getOperand(0), &From = Copy.getOperand(1);
  ArrayRef Written = Bits.parts(To.getReg()), Read = Bits.parts(From.getReg());
  auto IsElement = [&](targets::RegisterPart P) {
    return P.Width == Bits.cellWidths()[P.Cell] &&
           count_if(concat<const targets::RegisterPart>(Written, Read),
                    [&](auto Other) { return P.overlaps(Other); }) == 1;
  };
  if (Written.size() < 2 || Written.size() != Read.size() ||
      Copy.getNumOperands() > 2 || From.isUndef() ||
      !all_of(Written, IsElement) || !all_of(Read, IsElement))
    return;
  for (auto [Def, Use] : zip(Written, Read))
    BuildMI(*Copy.getParent(), Copy, DebugLoc(), Copy.getDesc(),
            Bits.registersIn(Def.Cell).front())
        .addReg(Bits.registersIn(Use.Cell).front());
  Copy.eraseFromParent();
}

bool assignIfUnspillable(MachineFunction &MF) {
  const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
  const TargetLowering &TLI = *MF.getSubtarget().getTargetLowering();
  bool IsAtRisk = false;
  ApartAssignment Apart;
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB.instrs()) {
      if (MI.isCall())
        return false;
      Apart.reserveFor(MI);
      for (const MachineOperand &MO : MI.all_defs())
        if (MO.getReg().isVirtual()) {
          const TargetRegisterClass &RC =
              *MF.getRegInfo().getRegClass(MO.getReg());
          IsAtRisk |= std::none_of(
              TRI.legalclasstypes_begin(RC), TRI.legalclasstypes_end(RC),
              [&](MVT Type) { return TLI.isTypeLegal(Type); });
        }
    }
  if (!IsAtRisk || any_of(MF, [&](const MachineBasicBlock &MBB) {
        return any_of(MBB.instrs(),
                      [&](auto &MI) { return !Apart.chooseFor(MI); });
      }))
    return false;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : make_early_inc_range(MBB.instrs())) {
      Apart.applyTo(MI);
      if (MI.isCopy() && !MI.isBundled())
        splitCopy(MI);
    }
  fullyRecomputeLiveIns(to_vector(make_pointer_range(reverse(MF))));
  return true;
}

MachineInstr *isolate(MachineFunction &MF, const MachineInstr &MI) {
  ApartAssignment Apart;
  Apart.reserveFor(MI);
  if (!Apart.chooseFor(MI))
    return nullptr;
  MachineBasicBlock *Only = MF.CreateMachineBasicBlock();
  MF.push_front(Only);
  MachineInstr *Copy = MF.CloneMachineInstr(&MI);
  Only->push_back(Copy);
  Apart.applyTo(*Copy);
  for (MCRegister R : Apart.Taken)
    if (MF.getRegInfo().tracksLiveness())
      Only->addLiveIn(R);
  return Copy;
}

/// Each read of an undefined register may find another value, also behind
/// copies.
static void markReadsUndefined(const MachineInstr &MI,
                               MachineRegisterInfo &MRI) {
  if (!MI.isImplicitDef() && !(MI.isCopy() && MI.getOperand(1).isUndef()))
    return;
  const MachineOperand &Def = MI.getOperand(0);
  if (!Def.getReg().isVirtual() || !MRI.hasOneDef(Def.getReg()))
    return;
  for (MachineOperand &Read : MRI.use_nodbg_operands(Def.getReg()))
    if (!Read.isUndef() && !Read.getParent()->isBundled()) {
      Read.setIsUndef();
      markReadsUndefined(*Read.getParent(), MRI);
    }
}

void loadUndefinedValues(MachineFunction &MF) {
  MachineRegisterInfo &MRI = MF.getRegInfo();
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB)
      markReadsUndefined(MI, MRI);
  const TargetRegisterInfo &TRI = *MRI.getTargetRegisterInfo();
  auto CanLoad = [&](const MachineOperand &MO) {
    return MO.isReg() && MO.getReg().isVirtual() &&
           MRI.getRegClass(MO.getReg())->isAllocatable();
  };
  auto LoadBefore = [&](MachineInstr &MI, Register R) {
    const TargetRegisterClass &RC = *MRI.getRegClass(R);
    MachineBasicBlock &MBB = *MI.getParent();
    compat::accessStackSlot(
        /*IsStore=*/false, MBB,
        MI.isTerminator() ? MBB.getFirstTerminator()
                          : MachineBasicBlock::iterator(MI),
        R,
        MF.getFrameInfo().CreateSpillStackObject(
            TRI.getSpillSize(RC),
            std::min(TRI.getSpillAlign(RC),
                     MF.getSubtarget().getFrameLowering()->getStackAlign())));
  };
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : make_early_inc_range(MBB)) {
      if (MI.isBundle())
        continue;
      for (MachineOperand &MO : MI.operands()) {
        if (!CanLoad(MO))
          continue;
        if (MO.isUse() && MO.isUndef() && !MO.isTied()) {
          MO.setReg(MRI.cloneVirtualRegister(MO.getReg()));
          MO.setIsUndef(false);
          LoadBefore(MI, MO.getReg());
        } else if (MO.isUse() && MO.isUndef() && !MO.getSubReg()) {
          // The fast allocator may give it another register than its result.
          if (!MI.readsVirtualRegister(MO.getReg()))
            LoadBefore(MI, MO.getReg());
          MO.setIsUndef(false);
        } else if (MI.isImplicitDef() && !MO.readsReg()) {
          LoadBefore(MI, MO.getReg());
        }
      }
      // Of one lane, it would keep the fast allocator from spilling the others.
      if (MI.isImplicitDef() && CanLoad(MI.getOperand(0)))
        MI.eraseFromParent();
    }
}

void dropUnreadLiveIns(MachineFunction &MF) {
  const TargetRegisterInfo *TRI = MF.getSubtarget().getRegisterInfo();
  for (MachineBasicBlock &Pad :
       make_filter_range(MF, std::mem_fn(&MachineBasicBlock::isEHPad)))
    for (auto LiveIn : to_vector(Pad.liveins_dbg())) {
      auto First = find_if(Pad, [&](const MachineInstr &MI) {
        return MI.readsRegister(LiveIn.PhysReg, TRI) ||
               MI.modifiesRegister(LiveIn.PhysReg, TRI);
      });
      if (First == Pad.end() || !First->readsRegister(LiveIn.PhysReg, TRI))
        Pad.removeLiveIn(LiveIn.PhysReg);
    }
}

} // namespace regproof::execute
