// The sizes of AArch64's plain loads and stores.

#include "targets/aarch64/AArch64.h"

using namespace llvm;

namespace regproof::targets::aarch64 {

/// Of \p Count registers, each of at least \p Bytes.
static constexpr AccessShape scalable(unsigned Bytes, unsigned Count) {
  return {.Bytes = Bytes * Count,
          .OffsetAfterBase = 1,
          .Scale = Bytes,
          .IsScalable = true};
}

constexpr AccessRow Accesses[] = {
    {"[LS][DT]RBui [LS][DT]RBBui", {1, 1, 1}},
    {"[LS][DT]URBi [LS][DT]URBBi", {1, 1, 1}},
    {"[LS][DT]RHui [LS][DT]RHHui", {2, 1, 2}},
    {"[LS][DT]URHi [LS][DT]URHHi", {2, 1, 1}},
    {"[LS][DT]R[WS]ui", {4, 1, 4}},
    {"[LS][DT]UR[WS]i", {4, 1, 1}},
    {"[LS][DT]R[XD]ui", {8, 1, 8}},
    {"[LS][DT]UR[XD]i", {8, 1, 1}},
    {"[LS][DT]RQui", {16, 1, 16}},
    {"[LS][DT]URQi", {16, 1, 1}},
    {"[LS][DT]P[WS]i", {8, 1, 4}},
    {"[LS][DT]P[XD]i", {16, 1, 8}},
    {"[LS][DT]PQi", {32, 1, 16}},
    {"[LS][DT]1Twov1d", {16}},
    {"[LS][DT]1Threev1d", {24}},
    {"[LS][DT]1Fourv1d [LS][DT]1Twov2d", {32}},
    {"[LS][DT]1Threev2d", {48}},
    {"[LS][DT]1Fourv2d", {64}},
    {"[LS][DT]R_PXI", scalable(2, 1)},
    {"[LS][DT]R_PPXI", scalable(2, 2)},
    {"[LS][DT]R_ZXI", scalable(16, 1)},
    {"[LS][DT]R_ZZXI*", scalable(16, 2)},
    {"[LS][DT]R_ZZZXI", scalable(16, 3)},
    {"[LS][DT]R_ZZZZXI*", scalable(16, 4)},
};

void describeAccess(StringRef Name, OpcodeFacts &Facts) {
  Facts.findAccess(Name, Accesses);
  Facts.MovesOneNumber = matches(Name, "[LS][DT]RQui [LS][DT]URQi [LS][DT]PQi");
}

} // namespace regproof::targets::aarch64
