#include "targets/aarch64/AArch64.h"
#include "compat/CodeGen.h"
#include "targets/arm/Conditions.h"
#include "llvm/MC/MCSubtargetInfo.h"

using namespace llvm;

namespace regproof::targets::aarch64 {

bool AArch64Description::covers(const Triple &TT) const {
  return TT.isAArch64();
}

StringRef AArch64Description::name(const MCSubtargetInfo &) const {
  return "aarch64";
}

RegisterFacts AArch64Description::registers(const MCSubtargetInfo &STI) const {
  static constexpr FeatureRow Needs[] = {
      {"Z[0-9] Z[1-3][0-9] P[0-9] P1[0-5] PN*", "+sve"},
      {"[BHSDQ][0-9] [BHSDQ][1-3][0-9]", "+fp-armv8"}};
  // The top half of a scalable register stands for all that lies above 128.
  bool IsScalable = STI.checkFeatures("+sve") || STI.checkFeatures("+sme");
  return {.Cells = {{"GPR64all", 64, Bank::General, 32},
                    {"ZPR", IsScalable ? 256U : 128U, Bank::Vector, 8},
                    {"CCR", std::size(arm::FlagPositions), Bank::Other}},
          .AddressWidth = 64,
          .FlagsClass = "CCR",
          .FlagPositions = arm::FlagPositions,
          .Zero = "XZR",
          // SME's matrix, whose tiles overlap in slices.
          .Unmodelled = "ZA* ZT0",
          .ShortensCfi = true,
          .Needs = Needs};
}

/// Every write zeroes the rest of its register, and no pass keeps the
/// artificial units in live-in lists.
bool AArch64Description::holdsState(const MCRegisterInfo &MRI,
                                    MCRegister Root) const {
  return !compat::isArtificial(MRI, Root);
}

constexpr StringRef Assembly =
#include "targets/aarch64/Driver.s.inc"
    ;

std::optional<RunDriver>
AArch64Description::driver(const MCSubtargetInfo &STI) const {
  static const auto General = to_vector(map_range(
      seq(31), [](int Number) { return uint16_t(184 + 8 * Number); }));
  // SVE's registers have a record of their own, after that of NEON's.
  bool IsScalable = STI.checkFeatures("+sve");
  return RunDriver{.Assembly = Assembly,
                   .Emulator =
                       IsScalable
                           ? "qemu-aarch64 -cpu max,pauth=off,sve128=on"
                           : "qemu-aarch64 -cpu max,pauth=off,sve=off,sme=off",
                   .Frame = {General, 432, 440, 448,
                             uint16_t(IsScalable ? 1008 : 480), 32, 16},
                   .Calls = {222, 215, 134, 132, 139},
                   .Trap = StringRef("\0\0\0\0", 4),
                   .AsksSystem = "SVC",
                   .LinkRegister = 30,
                   .IsAlwaysEmulated = IsScalable};
}

} // namespace regproof::targets::aarch64
