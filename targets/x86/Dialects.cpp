#include "targets/x86/X86.h"

using namespace llvm;

namespace regproof::targets::x86 {

constexpr StringLiteral Samples64 = R"(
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

constexpr StringLiteral Samples32 = R"(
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

constexpr StringLiteral Foreign = "^(V|MMX_)|_(ND|NF|EVEX)",
                        Late = "x86-fixup-bw-insts";

/// Other encodings of the same operations, which the assembler and the
/// disassembler choose, operations that nothing selects, and extensions that
/// few processors have.
constexpr StringLiteral Exotic =
    "*_DB *_REV *r_alt *ri_alt *_BAD *r1 AD[CD]??ri8 SBB??ri8 SUB??ri8 "
    "AND??ri8 "
    "OR??ri8 XOR??ri8 CMP??ri8 CMP??mi8 IMUL*i8 MOV?X16r?16 MOV?X16r?32 "
    "MOVSX32r?32 MOVZX64* RC[LR]* XADD* XCHG* LAR* LSL* LEA16r "
    "BLC* BLSFILL* BLSIC* T1MSKC* TZMSK* BEXTRI* EXTRQ* INSERTQ* ADCX* ADOX* "
    "AES* SHA* GF2P8* *KL CFCMOV* CCMP* CTEST* *ZU* MOVRS* CMPCCXADD*";

ArrayRef<Dialect> X86Description::dialects() const {
  static constexpr Dialect All[] = {
      {"x86-64", "x86_64-unknown-linux-gnu", "", Foreign, Samples64, 3,
       "sub_32bit", false, Late, "sub_8bit_hi", "", Exotic},
      {"i386", "i686-unknown-linux-gnu", "+sse2", Foreign, Samples32, 3, "",
       false, Late, "", "", Exotic}};
  return All;
}

} // namespace regproof::targets::x86
