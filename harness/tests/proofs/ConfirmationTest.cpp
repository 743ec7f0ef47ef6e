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
       "$r2", "$r3"},
      {RV64, "$x10 = ADDW $x11, $x12; PseudoRET implicit $x10", "ADDW", "ADD"},
      {RV32, "$f10_f = COPY $f11_f; PseudoRET implicit $f10_f", "$f11_f",
       "$f12_f"}};
  for (const Case &C : Cases) {
    ProofResult Result =
        Original(C.On, C.Body).judge({{C.From, C.To}}, /*Runs=*/true);
    ASSERT_EQ(Result.Verdict, ProofResult::Refuted) << C.On.Triple;
    EXPECT_EQ(Result.Confirmed, true)
        << C.On.Triple << ": " << Result.Notes.back();
  }
}

TEST(Confirmation, SeesTheArgumentsOfACall) {
  ProofResult Result =
      Original(X86,
               "$edi = COPY $esi; CALL64pcrel32 @callee, csr_64, implicit $rsp,"
               "implicit $ssp, implicit $edi; RET 0")
          .judge({{"$esi", "$edx"}}, true);
  EXPECT_EQ(Result.Confirmed, true);
  EXPECT_TRUE(StringRef(Result.Notes.back()).ends_with("when it calls @callee"))
      << Result.Notes.back();
}

TEST(Confirmation, SaysWhyItCouldNotRun) {
  for (auto [Code, Reason] :
       {std::pair("SYSCALL", "it makes a system call"),
        {R"(INLINEASM &"syscall", 1)", "it has inline assembly"}}) {
    ProofResult Result =
        Original(X86, Code + std::string("; $eax = COPY $esi; RET 0, $eax"))
            .judge({{"$esi", "$edx"}}, true);
    EXPECT_EQ(Result.Verdict, ProofResult::Refuted);
    EXPECT_EQ(Result.Confirmed, std::nullopt);
    EXPECT_EQ(Result.Notes.back(), std::string("not run: ") + Reason);
  }
}

TEST(Confirmation, RunsTheInstructionIfTheFunctionShowsNothing) {
  // No input gets past the first store.
  MachineChoice Haswell{.Triple = X86.Triple, .CPU = "haswell"};
  Original F(Haswell,
             "MOV32mi $noreg, 1, $noreg, 8, $noreg, 0; $ecx = MOV32rr $esi;"
             "$eax = BZHI32rr $edi, $ecx, implicit-def $eflags; RET 0, $eax");
  ProofResult Top =
      F.judge({{"$ecx = MOV32rr $esi", "$cl = MOV8rr $sil"}}, true);
  EXPECT_EQ(Top.Rule, "not-reproduced");
  EXPECT_EQ(Top.Message, "bits 0xffffff00 of $ecx can differ, but BZHI32rr "
                         "ignored them when it was run");
  ProofResult All = F.judge({{"MOV32rr $esi", "MOV32rr $edx"}}, true);
  EXPECT_EQ(All.Verdict, ProofResult::Refuted);
  EXPECT_TRUE(is_contained(
      All.Notes,
      "run alone, BZHI32rr heeds bits 0xffffffff of $ecx, which can differ"));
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
