// Which subtargets have which opcodes. The rows are all that an opcode needs if
// it has an exact meaning or is a jump. Of any other they tell only a part.

#include "targets/riscv/RISCV.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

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

/// `__riscv_restore_N` restores `ra`, and the first N of `s0` to `s11`.
SmallVector<MCRegister>
RISCVDescription::restoredBy(const MachineInstr &TailCall) const {
  const MachineOperand &Callee = TailCall.getOperand(0);
  StringRef Name = Callee.isSymbol() ? Callee.getSymbolName() : "";
  unsigned Count = 0;
  if (!Name.consume_front("__riscv_restore_") || Name.getAsInteger(10, Count))
    return {};
  const MachineRegisterInfo &MRI = TailCall.getMF()->getRegInfo();
  const TargetRegisterInfo &TRI = *MRI.getTargetRegisterInfo();
  SmallVector<MCRegister> Restored;
  for (const MCPhysReg *R = MRI.getCalleeSavedRegs(); *R; ++R)
    if (unsigned Number = TRI.getEncodingValue(*R);
        TRI.getName(*R)[0] == 'X' &&
        (Number == 1 ||
         (is_contained({8U, 9U}, Number) && Number - 8 < Count) ||
         (Number >= 18 && Number - 16 < std::min(Count, 12U))))
      Restored.push_back(*R);
  return Restored;
}

void describeNeeds(StringRef Name, OpcodeFacts &Facts) {
  Facts.addNeeds(Name, Rows);
  Facts.NeedsAreKnown =
      Facts.Exact || matches(Name, "PseudoBR VS[1248]R_V VL[1248]RE*_V");
}

} // namespace regproof::targets::riscv
