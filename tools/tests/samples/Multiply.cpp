// Turns a multiplication by a constant into shifts, additions and subtractions.
//
// The slip: it reads the 32-bit immediate as unsigned, which is wrong for a
// negative one in a 64-bit multiplication.

#include "tools/tests/samples/Sample.h"

using namespace llvm;

namespace regproof::samples {

namespace {
struct SignedPower {
  unsigned Shift;
  bool IsNegative;
};
} // namespace

/// The fewest powers of two that add up to \p Factor, in \p Width bits.
static SmallVector<SignedPower> powersOf(uint64_t Factor, unsigned Width) {
  SmallVector<SignedPower> Powers;
  for (unsigned Shift = 0; Shift != Width; ++Shift, Factor >>= 1)
    if (Factor & 1) {
      Powers.push_back({Shift, bool(Factor & 2)});
      Factor += Factor & 2 ? 1 : -1;
    }
  return Powers;
}

static bool expand(const Workbench &W, MachineInstr &MI) {
  constexpr unsigned MostPowers = 12;
  bool IsWide = W.nameOf(MI) == "IMUL64rri32";
  if ((!IsWide && W.nameOf(MI) != "IMUL32rri") || !MI.getOperand(2).isImm() ||
      !MI.getOperand(3).isDead() || MI.getOperand(1).getSubReg())
    return false;
  int64_t Factor = MI.getOperand(2).getImm();
  SmallVector<SignedPower> Powers =
      powersOf(W.IsWrong ? uint32_t(Factor) : Factor, IsWide ? 64 : 32);
  std::ranges::sort(Powers, {}, [](SignedPower P) {
    return std::pair(P.IsNegative, P.Shift);
  });
  if (Powers.empty() || Powers.size() > MostPowers || Powers.front().IsNegative)
    return false;

  Register Result = MI.getOperand(0).getReg(),
           Source = MI.getOperand(1).getReg();
  auto Emit = [&](StringRef Name, StringRef Form, Register Left,
                  const MachineOperand &Right) {
    Register Made = W.MRI.cloneVirtualRegister(Result);
    BuildMI(*MI.getParent(), MI, MI.getDebugLoc(),
            W.opcode((Name + (IsWide ? "64" : "32") + Form).str()), Made)
        .addReg(Left)
        .add(Right)
        ->getOperand(3)
        .setIsDead();
    return Made;
  };
  Register Sum;
  for (auto [Shift, IsNegative] : Powers) {
    Register Term =
        Shift ? Emit("SHL", "ri", Source, MachineOperand::CreateImm(Shift))
              : Source;
    Sum = Sum ? Emit(IsNegative ? "SUB" : "ADD", "rr", Sum,
                     MachineOperand::CreateReg(Term, /*isDef=*/false))
              : Term;
  }
  BuildMI(*MI.getParent(), MI, MI.getDebugLoc(), W.TII.get(TargetOpcode::COPY),
          Result)
      .addReg(Sum);
  MI.eraseFromParent();
  return true;
}

static bool expandMultiplies(const Workbench &W) {
  bool Changed = false;
  for (MachineBasicBlock &MBB : W.MF)
    for (MachineInstr &MI : make_early_inc_range(MBB))
      Changed |= expand(W, MI);
  return Changed;
}

static const SamplePair<expandMultiplies> Passes("multiply");

} // namespace regproof::samples
