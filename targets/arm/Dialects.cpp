#include "targets/arm/ARM.h"

using namespace llvm;

namespace regproof::targets::arm {

constexpr StringLiteral ARMSamples = R"(
  %0:gpr = COPY $r0
  BL @g, csr_aapcs, implicit-def dead $lr, implicit $sp, implicit-def $sp
  BX_RET 14, $noreg
  KILL $cpsr
  %1:gpr = COPY $sp
  %2:gpr = LDRi12 %0, 4, 14, $noreg :: (load (s32))
  %3:spr = VLDRS %0, 1, 14, $noreg :: (load (s32))
  %4:dpr = VLDRD %0, 2, 14, $noreg :: (load (s64))
  STRi12 %2, %0, 4, 14, $noreg :: (store (s32))
  VSTRS %3, %0, 1, 14, $noreg :: (store (s32))
  VSTRD %4, %0, 2, 14, $noreg :: (store (s64))
)";

constexpr StringLiteral ThumbSamples = R"(
  %0:rgpr = COPY $r0
  tBL 14, $noreg, @g, csr_aapcs, implicit-def dead $lr, implicit $sp, implicit-def $sp
  tBX_RET 14, $noreg
  KILL $cpsr
  %1:gpr = COPY $sp
  %2:rgpr = t2LDRi12 %0, 4, 14, $noreg :: (load (s32))
  %3:spr = VLDRS %0, 1, 14, $noreg :: (load (s32))
  %4:dpr = VLDRD %0, 2, 14, $noreg :: (load (s64))
  t2STRi12 %2, %0, 4, 14, $noreg :: (store (s32))
  VSTRS %3, %0, 1, 14, $noreg :: (store (s32))
  VSTRD %4, %0, 2, 14, $noreg :: (store (s64))
)";

constexpr StringLiteral Late = "if-converter,arm-ldst-opt";

/// The multiplies of ARMv5, and loads whose registers only a pseudo-instruction
/// can keep adjacent.
constexpr StringLiteral Exotic =
    "*v5 VLD[234]LN* VLD[34]DUP* VLD[34][dq]* VLD2q* VLD1d*[TQ]* !*Pseudo*";

/// VMOVSRR, VMOVRRS and LDRD count as foreign, since no class makes their two
/// registers adjacent; and so do TST and TEQ, after which only some conditions
/// may be tested.
ArrayRef<Dialect> ARMDescription::dialects() const {
  static constexpr Dialect All[] = {
      {"arm", "armv7a-unknown-linux-gnueabihf", "+neon",
       "^(t|MVE_|CDE_|VMOV(SRR|RRS)|LDRD|TST|TEQ)", ARMSamples, 1, "", true,
       Late, "", "", Exotic},
      {"thumb2", "thumbv7a-unknown-linux-gnueabihf", "+neon",
       "^([^tV]|t[^2]|VMOV(SRR|RRS)|t2TST|t2TEQ)", ThumbSamples, 1, "", true,
       Late, "", "", Exotic},
      {"mve", "thumbv8.1m.main-none-none-eabihf", "+mve.fp,+fp64",
       "^([^tVM]|t[^2]|M[^V]|MV[^E]|VMOVRRS|t2TST|t2TEQ|V.*([a-z]|[^DS]$))",
       ThumbSamples, 1, "", true, Late, "", "", Exotic}};
  return All;
}

} // namespace regproof::targets::arm
