#include "targets/arm/ARM.h"
#include "targets/arm/Conditions.h"
#include "llvm/MC/MCSubtargetInfo.h"

using namespace llvm;

namespace regproof::targets::arm {

bool ARMDescription::covers(const Triple &TT) const {
  return TT.isARM() || TT.isThumb();
}

StringRef ARMDescription::name(const MCSubtargetInfo &STI) const {
  if (STI.checkFeatures("+mve"))
    return "mve";
  return STI.checkFeatures("+thumb-mode") ? "thumb2" : "arm";
}

RegisterFacts ARMDescription::registers(const MCSubtargetInfo &) const {
  static constexpr FeatureRow Needs[] = {{"D1[6-9] D[23][0-9]", "+d32"},
                                         {"[SDQ][0-9]*", "+fpregs"}};
  return {.Cells = {{"GPR", 32, Bank::General},
                    {"DPR", 64, Bank::Vector},
                    {"CCR", std::size(FlagPositions), Bank::Other}},
          .FlagsClass = "CCR",
          .FlagPositions = FlagPositions,
          .Zero = "ZR",
          .Compound = "FPSCR",
          // MVE's predicate is all that code sees of its register.
          .NarrowRegisters = {{"VPR", 16}},
          .Needs = Needs};
}

constexpr StringRef Assembly =
#include "targets/arm/Driver.s.inc"
    ;

std::optional<RunDriver> ARMDescription::driver(const Triple &TT) const {
  if (TT.isArmMClass())
    return RunDriver{Assembly, "qemu-arm -cpu cortex-m55", 0x1fff, 0xffff};
  return RunDriver{Assembly, "qemu-arm", 0x1fff, 0xffff, "+neon"};
}

} // namespace regproof::targets::arm
