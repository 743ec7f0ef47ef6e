// What running both sides makes of a refutation.

#include "harness/tests/proofs/Original.h"
#include <gtest/gtest.h>

using namespace llvm;

namespace regproof::harness::test {
namespace {

TEST(Confirmation, RunsBothSidesOnEachTarget) {
  struct Case {
    const MachineChoice &On;
    StringRef Body, From, To;
  } const Cases[] = {
      {X86,
       "bb.0:; CMP32ri $esi, 123456, implicit-def $eflags; JCC_1 %bb.2, 5, "
       "implicit $eflags;"
       "bb.1:; MOV32mr $rdi, 1, $noreg, 8, $noreg, $edx; bb.2:; RET 0",
       "$edx", "$ecx"},
      {I386,
       "%0:gr32 = MOV32rm $ecx, 1, $noreg, 0, $noreg; %1:gr32 = COPY $edx; "
       "$eax = COPY %0; RET 0, $eax",
       "COPY %0", "COPY %1"},
      {AArch64, "$q0 = COPY $q1; RET_ReallyLR implicit $q0", "$q0 = COPY $q1",
       "$d0 = FMOVDr $d1"},
      {ARM,
       "bb.0:; %0:dpr_vfp2 = COPY $d1; %0.ssub_0:dpr_vfp2 = IMPLICIT_DEF; B "
       "%bb.1; bb.1:; $r0 = VMOVRS %0.ssub_1, "
       "14, $noreg;"
       "BX_RET 14, $noreg, implicit $r0",
       "COPY $d1", "COPY $d2"},
      {Thumb2,
       "$r0 = t2ADDrr $r1, $r2, 14, $noreg, $noreg; tBX_RET 14, $noreg, "
       "implicit $r0",
       "$r2", "$r3"}};
  for (const Case &C : Cases) {
    ProofResult Result =
        Original(C.On, C.Body).judge({{C.From, C.To}}, /*Confirm=*/true);
    ASSERT_EQ(Result.Verdict, ProofResult::Refuted) << C.On.Triple;
    EXPECT_EQ(Result.Confirmed, true)
        << C.On.Triple << ": " << Result.Notes.back();
  }
}

TEST(Confirmation, SaysWhyItCouldNotConfirm) {
  ProofResult Undefined =
      Original(X86, "$eax = COPY $edi; RET 0, $eax")
          .judge({{"$eax = COPY $edi; RET 0, $eax",
                   "$eax = MOV32rr undef $edi; RET 0, $eax"}},
                 true);
  EXPECT_EQ(Undefined.Confirmed, false);
  EXPECT_TRUE(StringRef(Undefined.Notes.back()).contains("undefined bits"));

  ProofResult Calls =
      Original(X86,
               "$edi = COPY $esi; CALL64pcrel32 @callee, csr_64, implicit $rsp,"
               "implicit $ssp, implicit $edi; RET 0")
          .judge({{"$esi", "$edx"}}, true);
  EXPECT_EQ(Calls.Confirmed, std::nullopt);
  EXPECT_EQ(Calls.Notes.back(), "not run: it calls other code");
}

TEST(Confirmation, DismissesBitsThatAnInstructionIgnores) {
  Original F(
      AArch64,
      "$w1 = ANDWri $w1, 4; $w0 = LSLVWr $w0, $w1; RET_ReallyLR implicit $w0");
  EXPECT_EQ(F.judge({{"$w1 = ANDWri $w1, 4;", ""}}, true).Rule,
            "not-reproduced");
  EXPECT_EQ(F.judge({{"$w1, 4", "$w1, 3"}}, true).Confirmed, true);
}

} // namespace
} // namespace regproof::harness::test
