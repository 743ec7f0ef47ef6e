// Which subtargets have which opcodes. The rows are all that an opcode needs if
// it has an exact meaning or is a jump. Of any other they tell only a part.

#include "targets/riscv/RISCV.h"
#include "llvm/CodeGen/MachineFunction.h"

using namespace llvm;

namespace regproof::targets::riscv {

constexpr StringLiteral HalfMoves = "+zfhmin", Inverting = "+zbkb",
                        FloatModes = "+f/zfinx";

constexpr FeatureRow Rows[] = {
    {"LD SD LWU ADDW SUBW MULW ADDIW S[LR][LA]IW S[LR][LA]W ADD_UW ZEXT_H_RV64 "
     "DIVW DIVUW REMW REMUW SH[123]ADD_UW SLLI_UW FMV_X_D FMV_D_X",
     "+64bit"},
    {"*_RV32 *_IN32X PseudoRV32*", "-64bit"},
    {"MUL MULW MULH MULHU MULHSU", "+zmmul"},
    {"DIV DIVU DIVW DIVUW REM REMU REMW REMUW", "+m"},
    {"ADD_UW SH[123]ADD SH[123]ADD_UW SLLI_UW", "+zba"},
    {"SEXT_B SEXT_H ZEXT_H_RV* MIN MINU MAX MAXU", "+zbb"},
    {"ANDN ORN XNOR", Inverting},
    {"FLW FSW FSGNJ_S FMV_X_W FMV_W_X", "+f"},
    {"WriteFRM* SwapFRMImm", FloatModes},
    {"FLD FSD FSGNJ_D FMV_X_D FMV_D_X", "+d"},
    {"FLH FSH", HalfMoves},
    {"FSGNJ_H", "+zfh"},
    {"PseudoMV_FPR32INX [LS]W_INX", "+zfinx"},
    {"PseudoMV_FPR16INX [LS]H_INX", "+zhinxmin"},
    {"FSGNJ_D_IN32X", "+zdinx"},
    {"PseudoV* VMV[1248]R_V VS[1248]R_V VL[1248]RE*_V WriteVXRMImm", "+zve32x"},
    {"VL[1248]RE64_V", "+zve64x"},
};

/// Some instructions come with either of two extensions.
bool RISCVDescription::provides(const MachineFunction &MF,
                                StringRef Need) const {
  auto Has = [&](StringRef Feature) {
    return Description::provides(MF, Feature);
  };
  return Has(Need) || (Need == HalfMoves && Has("+zfbfmin")) ||
         (Need == Inverting && Has("+zbb")) ||
         (Need == "+zmmul" && Has("+m")) ||
         (Need == FloatModes && (Has("+f") || Has("+zfinx")));
}

/// The routines that save registers overwrite temporaries.
bool RISCVDescription::mayMoveFrameCode(const MachineBasicBlock &MBB) const {
  return provides(*MBB.getParent(), "-save-restore");
}

void describeNeeds(StringRef Name, OpcodeFacts &Facts) {
  Facts.addNeeds(Name, Rows);
  Facts.NeedsAreKnown =
      Facts.Exact || matches(Name, "PseudoBR VS[1248]R_V VL[1248]RE*_V");
}

} // namespace regproof::targets::riscv
