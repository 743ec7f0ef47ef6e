#include "targets/arm/ARM.h"
#include "targets/arm/Conditions.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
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
          // The model has the predicates, so the state of an IT block means
          // nothing.
          .Zero = "ZR ITSTATE",
          .Compound = "FPSCR",
          // MVE's predicate is all that code sees of its register.
          .NarrowRegisters = {{"VPR", 16}},
          .HasNarrowClasses = true,
          .NarrowValues = {{"HPR", 16}},
          .Needs = Needs};
}

constexpr StringRef Assembly =
#include "targets/arm/Driver.s.inc"
    ;

/// The encoding names only the first of two registers, which must be even.
static bool mayLackPair(const MachineInstr &MI) {
  const TargetSubtargetInfo &STI = MI.getMF()->getSubtarget();
  if (!matches(STI.getInstrInfo()->getName(MI.getOpcode()), "LDRD STRD"))
    return false;
  Register Low = MI.getOperand(0).getReg(), High = MI.getOperand(1).getReg();
  if (!Low.isPhysical() || !High.isPhysical())
    return true;
  unsigned Number = STI.getRegisterInfo()->getEncodingValue(Low);
  return Number % 2 ||
         STI.getRegisterInfo()->getEncodingValue(High) != Number + 1;
}

std::optional<RunDriver>
ARMDescription::driver(const MCSubtargetInfo &STI) const {
  static constexpr uint16_t General[] = {32, 36, 40, 44, 48, 52, 56, 60,
                                         64, 68, 72, 76, 80, 0,  88};
  static constexpr SparedPass Spared[] = {
      {"*-reduce-size"},
      {"thumb2-it", "t2IT"},
      {"arm-mve-vpt", "MVE_VPST MVE_VPT*"},
      {"arm-cp-islands", "CONSTPOOL_ENTRY JUMPTABLE_*"}};
  if (!STI.checkFeatures("+v4t"))
    return std::nullopt;
  constexpr uint32_t ThumbState = 0x20, IfThenState = 0x0600fc00;
  bool IsThumb = STI.checkFeatures("+thumb-mode");
  // An application processor runs all that came before Armv8.1-M.
  bool IsRecentM = STI.checkFeatures("+v8.1m.main");
  return RunDriver{.Assembly = Assembly,
                   .Emulator = IsRecentM ? "qemu-arm -cpu cortex-m55"
                                         : "qemu-arm -cpu max",
                   .Frame = {General, 84, 92, 96, 240, 32, 8, 0,
                             ThumbState | IfThenState, ThumbState},
                   .Calls = {192, 91, 174, 186, 173},
                   .Trap = IsThumb ? "\xfe\xde" : "\xfe\xde\xff\xe7",
                   .AsksSystem = "SVC tSVC",
                   .Spared = Spared,
                   .LinkRegister = 14,
                   .HasOddAddresses = IsThumb,
                   .Mender = "arm-ldst-opt",
                   .NeedsMender = mayLackPair};
}

} // namespace regproof::targets::arm
