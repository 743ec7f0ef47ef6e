// Registers that C's convention keeps, and that the prologue and the unwinder
// therefore rely on, in a function that meets another convention.

#include "prover/legal/Checks.h"
#include "targets/Registers.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetLowering.h"

using namespace llvm;

namespace regproof::prover {

constexpr LegalityRule PointerTaken{
    "frame-changed", Policy::Doubtful,
    "the frame newly needs a pointer, in a register that holds an argument or "
    "that a callee may overwrite",
    true, /*LapsesAtLayout=*/true};
constexpr LegalityRule NotRestored{
    "unwind-tables", Policy::Doubtful,
    "a landing pad relies on a register that an unwinder need not restore",
    true, /*LapsesAtLayout=*/true};

/// A frame or base pointer is reserved as soon as the frame needs it.
static void checkPointers(Inspection &In, const uint32_t *Usual,
                          ArrayRef<const uint32_t *> Masks) {
  for (MCRegister R : In.Reserved.set_bits())
    if (!MachineOperand::clobbersPhysReg(Usual, R) &&
        (In.MF.front().isLiveIn(R) || any_of(Masks, [&](const uint32_t *Mask) {
           return MachineOperand::clobbersPhysReg(Mask, R);
         })))
      In.raise({PointerTaken, nullptr, R.id()});
}

/// Calls \p Visit for each read of a register that may still be as the unwinder
/// left it. Live-in lists may be missing, or say too much.
static void
forEachUnwoundRead(const Inspection &In,
                   function_ref<void(const MachineInstr &, MCRegister)> Visit) {
  const TargetLowering &TLI = *In.MF.getSubtarget().getTargetLowering();
  auto Write = [&](BitVector &Left, MCRegister R) {
    if (R)
      for (MCRegUnit Unit : In.TRI.regunits(R))
        Left.reset(unsigned(Unit));
  };
  BitVector AtPad(In.TRI.getNumRegUnits(), true);
  if (const Function &F = In.MF.getFunction(); F.hasPersonalityFn()) {
    Write(AtPad, TLI.getExceptionPointerRegister(F.getPersonalityFn()));
    Write(AtPad, TLI.getExceptionSelectorRegister(F.getPersonalityFn()));
  }
  std::vector<BitVector> Seen(In.MF.getNumBlockIDs());
  SmallVector<std::pair<const MachineBasicBlock *, BitVector>> Work;
  for (const MachineBasicBlock &MBB : In.MF)
    if (MBB.isEHPad())
      Work.emplace_back(&MBB, AtPad);
  while (!Work.empty()) {
    auto [MBB, Left] = Work.pop_back_val();
    if (Left.reset(Seen[MBB->getNumber()]).none())
      continue;
    Seen[MBB->getNumber()] |= Left;
    for (const MachineInstr &MI : MBB->instrs()) {
      if (MI.isBundle() || MI.isDebugInstr())
        continue;
      for (const MachineOperand &MO : MI.all_uses())
        if (MCRegister R = In.physical(MO);
            R && !MO.isUndef() &&
            any_of(In.TRI.regunits(R),
                   [&](MCRegUnit Unit) { return Left[unsigned(Unit)]; }))
          Visit(MI, R);
      for (const MachineOperand &MO : MI.all_defs())
        if (!In.TII.isPredicated(MI))
          Write(Left, In.physical(MO));
    }
    for (const MachineBasicBlock *Next : MBB->successors())
      Work.emplace_back(Next, Left);
  }
}

/// The model lets a pad have what the callee's mask keeps. Assembly has none.
static void checkPads(Inspection &In, const uint32_t *Usual,
                      ArrayRef<const uint32_t *> Masks) {
  bool HasAssembly = any_of(In.MF, [](const MachineBasicBlock &MBB) {
    return MBB.hasEHPadSuccessor() &&
           any_of(MBB, std::mem_fn(&MachineInstr::isInlineAsm));
  });
  if (!HasAssembly && all_of(Masks, [&](auto *Mask) { return Mask == Usual; }))
    return;
  forEachUnwoundRead(In, [&](const MachineInstr &MI, MCRegister R) {
    if (MachineOperand::clobbersPhysReg(Usual, R) && !In.Reserved[R.id()] &&
        (HasAssembly || any_of(Masks, [&](const uint32_t *Mask) {
           return !MachineOperand::clobbersPhysReg(Mask, R);
         })))
      In.raise({NotRestored, &MI, R.id()});
  });
}

void inspectConventions(Inspection &In) {
  bool HasPointer =
      In.TRI.getFrameRegister(In.MF) != targets::stackPointerOf(In.MF);
  bool HasPads = any_of(In.MF, std::mem_fn(&MachineBasicBlock::isEHPad));
  if (In.MF.empty() || (!HasPointer && !HasPads))
    return;
  const uint32_t *Usual = In.TRI.getCallPreservedMask(In.MF, CallingConv::C);
  if (!Usual)
    return;
  auto Masks = targets::calleeMasks(In.MF);
  if (HasPointer)
    checkPointers(In, Usual, Masks);
  if (HasPads)
    checkPads(In, Usual, Masks);
}

} // namespace regproof::prover
