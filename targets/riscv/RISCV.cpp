#include "targets/riscv/RISCV.h"
#include "llvm/MC/MCSubtargetInfo.h"

using namespace llvm;

namespace regproof::targets::riscv {

bool RISCVDescription::covers(const Triple &TT) const { return TT.isRISCV(); }

StringRef RISCVDescription::name(const MCSubtargetInfo &STI) const {
  return STI.getTargetTriple().isRISCV64() ? "riscv64" : "riscv32";
}

RegisterFacts RISCVDescription::registers(const MCSubtargetInfo &STI) const {
  static constexpr FeatureRow Needs[] = {
      {"X1[6-9] X[23][0-9] X1[6-9]_H X[23][0-9]_H", "-e"},
      {"F[0-9]*_H", "+f"},
      {"F[0-9]*_D", "+d"},
      {"V[0-9] V[1-3][0-9]", "+zve32x"}};
  unsigned XLen = STI.getTargetTriple().getArchPointerBitWidth();
  // A narrow write fills the rest of its register with ones or with its sign.
  // A vector register is only ever moved whole, so any width stands for VLEN.
  return {
      .Cells = {{"GPR", XLen, Bank::General, 0, /*SpoilsRest=*/true},
                {"FPR64", 64, Bank::Float, 0, /*SpoilsRest=*/true},
                {"VR", 128, Bank::Vector}},
      .Zero = "X0 DUMMY_REG_PAIR_WITH_X0",
      .LostInCalls = "VL VTYPE VXRM VXSAT",
      .NarrowRegisters = {{"FRM", FloatModeWidth}, {"VXRM", FixedModeWidth}},
      // Quad floats, matrix tiles, and what overlaps `$frm` without saying so.
      .Unmodelled = "F*_Q T[0-9]* FCSR",
      .PointsAboveRecord = true,
      .Needs = Needs};
}

} // namespace regproof::targets::riscv
