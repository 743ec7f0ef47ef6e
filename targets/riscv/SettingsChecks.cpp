// What the model of the vector settings does not show.

#include "targets/generic/Checks.h"
#include "targets/riscv/VectorTypes.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace regproof::targets::riscv {

constexpr LegalityRule ChangedRatio{
    "vector-type", Policy::Untrue,
    "a `vsetvli` keeps the length, but may change how many elements fit"};
constexpr LegalityRule UnmetNeed{
    ChangedRatio.Name, Policy::Unmodelled,
    "a vector instruction may run under a type that does not suit it"};
constexpr LegalityRule WithoutSettings{
    ChangedRatio.Name, Policy::Untrue,
    "a vector instruction does not read `$vtype`, though others do"};
constexpr LegalityRule LostSettings{
    ChangedRatio.Name, Policy::Kept,
    "no vector instruction reads `$vtype` any more", true};

/// Either all instructions read the settings, or none does yet.
static void checkInsertion(Inspection &In) {
  const MachineInstr *With = nullptr, *Without = nullptr;
  for (const MachineBasicBlock &MBB : In.MF)
    for (const MachineInstr &MI : MBB.instrs())
      if (is_contained(In.factsOf(MI).FunctionChecks, checkInsertion))
        (reads(MI, "VTYPE") ? With : Without) = &MI;
  if (With)
    In.raise(
        {Without ? WithoutSettings : LostSettings, Without ? Without : With});
}

/// A load that faults only on its first element cuts `$vl`, and writes no
/// scalar. The model goes by its operands, so they must say that.
static void checkCutLength(Inspection &In, const MachineInstr &MI) {
  if (reads(MI, "VTYPE") &&
      (!isNamed(MI.getOperand(1), "X0") ||
       none_of(MI.all_defs(),
               [](const MachineOperand &Def) { return isNamed(Def, "VL"); })))
    checkUntrue(In, MI);
}

/// Whether \p MI has what it needs, given the \p Unmet bits of `$vtype`.
static bool isSuited(const Inspection &In, const MachineInstr &MI,
                     uint64_t Unmet) {
  const std::optional<VectorOpcode> &Op = opcodeOf(In.TII, MI.getOpcode());
  if (!Op)
    return !reads(MI, "VTYPE");
  return !isInserted(MI, *Op) ||
         (reads(MI, "VTYPE") &&
          (Op->What == Heeds::Element || reads(MI, "VL")) &&
          none_of(needsOf(MI, *Op),
                  [&](unsigned Bit) { return Unmet >> Bit & 1; }));
}

/// An instruction whose needs are not met may trap or write other registers,
/// even if its result is not used. And the form of `vsetvli` that keeps the
/// length is reserved unless it keeps the ratio too.
static void checkTypes(Inspection &In) {
  constexpr uint64_t Unknown = ~uint64_t(0);
  // By block: the needs that some path leaves unmet, and none if there is no
  // path.
  SmallVector<uint64_t> Entered(In.MF.getNumBlockIDs());
  SmallVector<const MachineBasicBlock *> Work{&In.MF.front()};
  Entered[In.MF.front().getNumber()] = Unknown;
  while (!Work.empty()) {
    const MachineBasicBlock &MBB = *Work.pop_back_val();
    uint64_t Unmet = MBB.isEHPad() || MBB.isInlineAsmBrIndirectTarget()
                         ? Unknown
                         : Entered[MBB.getNumber()];
    for (const MachineInstr &MI : MBB.instrs()) {
      ArrayRef Checks = In.factsOf(MI).FunctionChecks;
      if (is_contained(Checks, checkInsertion)) {
        if (!isSuited(In, MI, Unmet))
          return In.raise({UnmetNeed, &MI});
      } else if (is_contained(Checks, checkTypes)) {
        std::optional<VectorType> Type = typeSetBy(MI);
        if (keepsLength(MI) && Type && Unmet >> (RatioIs + Type->ratio()) & 1)
          return In.raise({ChangedRatio, &MI});
        // A later pass may erase one that seems dead.
        Unmet =
            Type && !MI.allImplicitDefsAreDead() ? unmetNeeds(*Type) : Unknown;
        continue;
      }
      if (MI.isCall() || MI.isInlineAsm() ||
          any_of(MI.all_defs(), [](const MachineOperand &Def) {
            return isNamed(Def, "VTYPE");
          }))
        Unmet = Unknown;
    }
    for (const MachineBasicBlock *Succ : MBB.successors())
      if (uint64_t &Next = Entered[Succ->getNumber()]; Unmet & ~Next) {
        Next |= Unmet;
        Work.push_back(Succ);
      }
  }
}

void describeSettingsChecks(const TargetInstrInfo &TII, unsigned Opcode,
                            OpcodeFacts &Facts) {
  StringRef Name = TII.getName(Opcode);
  if (matches(Name, Setters))
    Facts.FunctionChecks.push_back(checkTypes);
  const std::optional<VectorOpcode> &Known = opcodeOf(TII, Opcode);
  if (Known || (!Name.contains("VSET") && lengthOperand(TII, Opcode)))
    Facts.FunctionChecks.append({checkInsertion, checkTypes});
  if (matches(Name, "PseudoVL*FF_V*"))
    Facts.Checks.push_back(checkCutLength);
}

} // namespace regproof::targets::riscv
