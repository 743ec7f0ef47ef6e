#include "targets/Dialects.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace regproof::targets {

constexpr StringLiteral X86Samples64 = R"(
  %0:gr64 = COPY $rdi
  CALL64pcrel32 @g, csr_64, implicit $rsp, implicit $ssp, implicit-def $rsp, implicit-def $ssp
  RET 0
  KILL $eflags
  %1:gr64 = COPY $rsp
  %2:gr8 = MOV8rm %0, 1, $noreg, 1, $noreg :: (load (s8))
  %3:gr16 = MOV16rm %0, 1, $noreg, 2, $noreg :: (load (s16))
  %4:gr32 = MOV32rm %0, 1, $noreg, 4, $noreg :: (load (s32))
  %5:gr64 = MOV64rm %0, 1, $noreg, 8, $noreg :: (load (s64))
  %6:vr128 = MOVUPSrm %0, 1, $noreg, 16, $noreg :: (load (s128), align 1)
  MOV8mr %0, 1, $noreg, 1, $noreg, %2 :: (store (s8))
  MOV16mr %0, 1, $noreg, 2, $noreg, %3 :: (store (s16))
  MOV32mr %0, 1, $noreg, 4, $noreg, %4 :: (store (s32))
  MOV64mr %0, 1, $noreg, 8, $noreg, %5 :: (store (s64))
  MOVUPSmr %0, 1, $noreg, 16, $noreg, %6 :: (store (s128), align 1)
)";

constexpr StringLiteral X86Samples32 = R"(
  %0:gr32 = COPY $ecx
  CALLpcrel32 @g, csr_32, implicit $esp, implicit $ssp, implicit-def $esp, implicit-def $ssp
  RET 0
  KILL $eflags
  %1:gr32 = COPY $esp
  %2:gr8 = MOV8rm %0, 1, $noreg, 1, $noreg :: (load (s8))
  %3:gr16 = MOV16rm %0, 1, $noreg, 2, $noreg :: (load (s16))
  %4:gr32 = MOV32rm %0, 1, $noreg, 4, $noreg :: (load (s32))
  %5:vr128 = MOVUPSrm %0, 1, $noreg, 16, $noreg :: (load (s128), align 1)
  MOV8mr %0, 1, $noreg, 1, $noreg, %2 :: (store (s8))
  MOV16mr %0, 1, $noreg, 2, $noreg, %3 :: (store (s16))
  MOV32mr %0, 1, $noreg, 4, $noreg, %4 :: (store (s32))
  MOVUPSmr %0, 1, $noreg, 16, $noreg, %5 :: (store (s128), align 1)
)";

constexpr StringLiteral AArch64Samples = R"(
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

constexpr StringLiteral X86Late = "x86-fixup-bw-insts";
constexpr StringLiteral ARMLate = "if-converter,arm-ldst-opt";

constexpr Dialect All[] = {
    {"x86-64", "x86_64-unknown-linux-gnu", "", "^V|_(ND|NF|EVEX)", X86Samples64,
     3, "sub_32bit", false, X86Late},
    {"i386", "i686-unknown-linux-gnu", "+sse2", "^V|_(ND|NF|EVEX)",
     X86Samples32, 3, "", false, X86Late},
    {"aarch64", "aarch64-unknown-linux-gnu", "+neon", "^$", AArch64Samples, 1,
     "sub_32", false, "aarch64-ldst-opt,aarch64-copyelim"},
    {"arm", "armv7a-unknown-linux-gnueabihf", "+neon", "^(t|MVE_|CDE_)",
     ARMSamples, 1, "", true, ARMLate},
    {"thumb2", "thumbv7a-unknown-linux-gnueabihf", "+neon", "^([^tV]|t[^2])",
     ThumbSamples, 1, "", true, ARMLate},
    {"mve", "thumbv8.1m.main-none-none-eabihf", "+mve.fp,+fp64",
     "^([^tVM]|t[^2]|M[^V]|MV[^E]|V.*([a-z]|[^DS]$))", ThumbSamples, 1, "",
     true, ARMLate},
};

ArrayRef<Dialect> dialects() { return All; }

const Dialect *findDialect(StringRef Name) {
  const Dialect *It =
      find_if(All, [&](const Dialect &D) { return D.Name == Name; });
  return It == std::end(All) ? nullptr : It;
}

} // namespace regproof::targets
