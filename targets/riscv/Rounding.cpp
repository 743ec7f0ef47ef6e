// The rounding mode of a vector instruction.
//
// At first it is an operand. A pass then writes it to `$frm` or `$vxrm` and has
// the instruction read that, and only the register counts from there on.

#include "targets/generic/Checks.h"
#include "targets/riscv/VectorTypes.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace regproof::targets::riscv {

constexpr LegalityRule WithoutMode{
    "rounding-mode", Policy::Untrue,
    "a vector instruction does not read its rounding mode's register, though "
    "others do"};
constexpr LegalityRule LostMode{
    WithoutMode.Name, Policy::Kept,
    "no vector instruction reads its rounding mode's register any more", true};
constexpr LegalityRule DeadMode{WithoutMode.Name, Policy::Doubtful,
                                "a write of a rounding mode is marked dead"};
constexpr LegalityRule ModeInAssembly{
    WithoutMode.Name, Policy::Untrue,
    "the function sets the rounding mode, and has inline assembly that may "
    "read or write it"};

constexpr int64_t DynamicMode = 7;

void addRoundingModes(MeaningTable &T) {
  T.add("WriteVXRMImm", [](SymbolicInstr &I) {
    I.setControl("VXRM", I.in(0, FixedModeWidth));
    return true;
  });
  T.add("WriteFRM WriteFRMImm", [](SymbolicInstr &I) {
    I.setControl("FRM", I.in(0, FloatModeWidth));
    return true;
  });
  T.add("SwapFRMImm", [](SymbolicInstr &I) {
    Bits Old = I.control("FRM");
    I.setControl("FRM", I.in(1, FloatModeWidth));
    I.out(0, I.zeroExtend(Old, I.PointerWidth));
    return true;
  });
}

/// The register for the mode that \p MI names in the operand before its length.
/// Empty if it names none, or the dynamic one.
static StringRef modeRegister(const MachineInstr &MI, const VectorOpcode &Op) {
  if (Op.RoundsBy.empty())
    return "";
  const MachineOperand &Mode = MI.getOperand(Op.Length - 1);
  return Mode.isImm() && Mode.getImm() != DynamicMode ? Op.RoundsBy : "";
}

bool isRoundingRegister(const MachineOperand &MO, const VectorOpcode &Op) {
  StringRef Name = modeRegister(*MO.getParent(), Op);
  return !Name.empty() && isNamed(MO, Name);
}

std::optional<Bits> readRounding(SymbolicInstr &I, const MachineInstr &MI,
                                 const VectorOpcode &Op) {
  StringRef Name = modeRegister(MI, Op);
  if (Name.empty())
    return std::nullopt;
  return reads(MI, Name) ? I.control(Name)
                         : I.in(Op.Length - 1, Name == "FRM" ? FloatModeWidth
                                                             : FixedModeWidth);
}

/// Either all instructions read a register, or none does yet.
static void checkRounding(Inspection &In) {
  StringMap<std::array<const MachineInstr *, 2>> Last;
  for (const MachineBasicBlock &MBB : In.MF)
    for (const MachineInstr &MI : MBB.instrs())
      // A later pass may erase a write that seems dead.
      if (!MI.isCall() && any_of(MI.all_defs(), [](const MachineOperand &Def) {
            return Def.isDead() &&
                   (isNamed(Def, "FRM") || isNamed(Def, "VXRM"));
          }))
        In.raise({DeadMode, &MI});
      else if (!is_contained(In.factsOf(MI).FunctionChecks, checkRounding))
        continue;
      // Where its mode stands is not known, so it may have one.
      else if (!opcodeOf(In.TII, MI.getOpcode()))
        Last["FRM"][reads(MI, "FRM")] = &MI;
      else if (StringRef Name =
                   modeRegister(MI, *opcodeOf(In.TII, MI.getOpcode()));
               !Name.empty())
        Last[Name][reads(MI, Name)] = &MI;
  for (const auto &[Name, Found] : Last)
    if (auto [Without, With] = Found; With)
      In.raise({Without ? WithoutMode : LostMode, Without ? Without : With,
                Name == "FRM"});
}

static void checkAssembly(Inspection &In) {
  for (const MachineBasicBlock &MBB : In.MF)
    for (const MachineInstr &MI : MBB.instrs())
      if (MI.isInlineAsm())
        return In.raise({ModeInAssembly, &MI});
}

void describeRounding(const TargetInstrInfo &TII, unsigned Opcode,
                      OpcodeFacts &Facts) {
  StringRef Name = TII.getName(Opcode);
  if (const std::optional<VectorOpcode> &Op = opcodeOf(TII, Opcode);
      Op ? !Op->RoundsBy.empty() : Name.starts_with("PseudoVF"))
    Facts.FunctionChecks.push_back(checkRounding);
  if (matches(Name, "WriteFRM WriteFRMImm SwapFRMImm"))
    Facts.FunctionChecks.push_back(checkAssembly);
}

} // namespace regproof::targets::riscv
