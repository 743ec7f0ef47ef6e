// Registers that C's convention keeps, and that the prologue and the unwinder
// therefore rely on, in a function that meets another convention.

#include "prover/legal/Checks.h"
#include "targets/Registers.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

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

static void checkPads(Inspection &In, const uint32_t *Usual,
                      ArrayRef<const uint32_t *> Masks) {
  for (const MachineBasicBlock &MBB : In.MF)
    if (MBB.isEHPad())
      for (const auto &Live : MBB.liveins_dbg())
        if (MachineOperand::clobbersPhysReg(Usual, Live.PhysReg) &&
            any_of(Masks, [&](const uint32_t *Mask) {
              return !MachineOperand::clobbersPhysReg(Mask, Live.PhysReg);
            }))
          In.raise({NotRestored, nullptr, Register(Live.PhysReg).id()});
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
