// What the names of RISC-V's opcodes say of them.

#include "targets/riscv/RISCV.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace regproof::targets::riscv {

/// Of \p Count whole vector registers.
static constexpr AccessShape scalable(unsigned Count) {
  return {.Bytes = 8 * Count, .IsScalable = true};
}

constexpr AccessRow Accesses[] = {
    {"LB LBU SB", {1, 1}},
    {"LH LHU SH F[LS]H [LS]H_INX", {2, 1}},
    {"LW LWU SW F[LS]W [LS]W_INX", {4, 1}},
    {"LD SD F[LS]D [LS]D_RV32 PseudoRV32Zdinx[LS]D", {8, 1}},
    {"VS1R_V VL1RE*_V", scalable(1)},
    {"VS2R_V VL2RE*_V PseudoVSPILL2_M1 PseudoVRELOAD2_M1", scalable(2)},
    {"PseudoVSPILL3_M1 PseudoVRELOAD3_M1", scalable(3)},
    {"VS4R_V VL4RE*_V PseudoVSPILL4_M1 PseudoVRELOAD4_M1 PseudoVSPILL2_M2 "
     "PseudoVRELOAD2_M2",
     scalable(4)},
    {"PseudoVSPILL5_M1 PseudoVRELOAD5_M1", scalable(5)},
    {"PseudoVSPILL6_M1 PseudoVRELOAD6_M1 PseudoVSPILL3_M2 PseudoVRELOAD3_M2",
     scalable(6)},
    {"PseudoVSPILL7_M1 PseudoVRELOAD7_M1", scalable(7)},
    {"VS8R_V VL8RE*_V PseudoVSPILL* PseudoVRELOAD*", scalable(8)},
};

/// LLVM commutes the others, such as a conditional move or a vector
/// multiply-add, by changing a condition or the opcode.
constexpr StringLiteral Commutative =
    "ADD ADDW AND OR XOR XNOR MUL MULW MULH MULHU MIN MINU MAX MAXU CLMUL* "
    "FADD_* FMUL_* FMIN_* FMAX_* FMINM_* FMAXM_* FEQ_* FMADD_* FMSUB_* "
    "FNMADD_* FNMSUB_*";

/// A shift by 32 or more fits only on RV64, which the meaning sees to.
static ImmediateTest immediateTest(StringRef Name, const OpcodeFacts &Facts) {
  if (matches(Name, "ADDI ADDIW ANDI ORI XORI SLTI SLTIU") || Facts.Access)
    return [](unsigned, int64_t N) { return isInt<12>(N); };
  if (matches(Name, "S[LR][LA]I SLLI_UW"))
    return [](unsigned, int64_t N) { return isUInt<6>(N); };
  // Under any other mode, a floating-point instruction may trap.
  if (matches(Name, "WriteFRMImm SwapFRMImm"))
    return [](unsigned, int64_t N) { return N >= 0 && N <= 4; };
  if (matches(Name, "S[LR][LA]IW WriteVXRMImm"))
    return [](unsigned, int64_t N) { return isUInt<5>(N); };
  if (Name == "LUI")
    return [](unsigned, int64_t N) { return isUInt<20>(N); };
  return nullptr;
}

void RISCVDescription::describeOpcode(const TargetInstrInfo &TII,
                                      unsigned Opcode,
                                      OpcodeFacts &Facts) const {
  StringRef Name = TII.getName(Opcode);
  const MCInstrDesc &Desc = TII.get(Opcode);
  Facts.findAccess(Name, Accesses);
  Facts.Fits = immediateTest(Name, Facts);
  if (matches(Name, Commutative))
    Facts.CommutesPlainly = [](const OperandView &) { return true; };
  else
    Facts.CommutesPlainly = [](const OperandView &) { return false; };
  // To a fence, an access of a CSR or a `vsetvli`, `$x0` means "all" or "none".
  Facts.HasSpecialZero =
      (Desc.hasUnmodeledSideEffects() && isTargetSpecificOpcode(Opcode)) ||
      Name.contains("VSET");
  Facts.MayLoadIntoZero = matches(Name, "L[BHWD] L[BHW]U");
  Facts.OwnsItsLabel = Name == "AUIPC";
  Facts.IsExpandedLast = !matches(Name, "PseudoMovAddr PseudoMovImm");
  describeNeeds(Name, Facts);
  describeChecks(Name, Facts);
  describeAddressing(Name, Facts);
  describeVector(Name, Desc, Facts);
  describeWords(TII, Opcode, Facts);
  describeSettings(TII, Opcode, Facts);
  describeSettingsChecks(TII, Opcode, Facts);
  describeElements(TII, Opcode, Facts);
  describeRounding(TII, Opcode, Facts);
}

} // namespace regproof::targets::riscv
