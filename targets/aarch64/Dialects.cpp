#include "targets/aarch64/AArch64.h"

using namespace llvm;

namespace regproof::targets::aarch64 {

constexpr StringLiteral Samples = R"(
  %0:gpr64common = COPY $x0
  BL @g, csr_aarch64_aapcs, implicit-def dead $lr, implicit $sp, implicit-def $sp
  RET_ReallyLR
  KILL $nzcv
  %1:gpr64sp = COPY $sp
  %2:gpr64 = COPY $xzr
  %3:gpr32 = COPY $wzr
  %4:gpr32 = LDRWui %0, 1 :: (load (s32))
  %5:gpr64 = LDRXui %0, 1 :: (load (s64))
  %6:fpr32 = LDRSui %0, 1 :: (load (s32))
  %7:fpr64 = LDRDui %0, 1 :: (load (s64))
  %8:fpr128 = LDRQui %0, 1 :: (load (s128))
  STRWui %4, %0, 1 :: (store (s32))
  STRXui %5, %0, 1 :: (store (s64))
  STRSui %6, %0, 1 :: (store (s32))
  STRDui %7, %0, 1 :: (store (s64))
  STRQui %8, %0, 1 :: (store (s128))
)";

ArrayRef<Dialect> AArch64Description::dialects() const {
  static constexpr Dialect All[] = {
      {"aarch64", "aarch64-unknown-linux-gnu", "+neon", "^$", Samples, 1,
       "sub_32", false, "aarch64-ldst-opt,aarch64-copyelim", "", "",
       "LD64B ST64B*", "*ssub dsub *_then_dsub"}};
  return All;
}

} // namespace regproof::targets::aarch64
