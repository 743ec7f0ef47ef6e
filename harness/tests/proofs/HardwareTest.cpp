// What instructions do beyond what their operands say: faults, encodings and
// registers that they do not name.

#include "harness/tests/proofs/Original.h"
#include <gtest/gtest.h>

using namespace llvm;

namespace regproof::harness::test {
namespace {

TEST(Hardware, AnAccessMayNotNeedMoreAlignment) {
  auto Folded = [](StringRef Alignment) {
    std::string Access = "$rdi, 1, $noreg, 0, $noreg :: (load (s128), align " +
                         Alignment.str() + ");";
    return proveBodies(X86,
                       "$xmm1 = MOVUPSrm " + Access +
                           "$xmm0 = PADDDrr $xmm0, $xmm1; RET 0, $xmm0",
                       "$xmm0 = PADDDrm $xmm0, " + Access + "RET 0, $xmm0");
  };
  EXPECT_EQ(Folded("16").Verdict, ProofResult::Proved);
  EXPECT_EQ(Folded("4").Rule, "may-fault");

  Original F(X86, "MOVUPSmr %stack.0, 1, $noreg, 0, $noreg, $xmm0; RET 0",
             "stack: [{id: 0, type: spill-slot, size: 16, alignment: 4}]");
  EXPECT_EQ(F({{"MOVUPS", "MOVAPS"}}), "refuted");
}

TEST(Hardware, AnAddressInNarrowRegistersIsNarrow) {
  MachineChoice X32{.Triple = "x86_64-linux-gnux32"};
  Original F(X32,
             "MOV32mi $edi, 1, $noreg, 4, $noreg, 1 :: (store (s32)); RET 0");
  EXPECT_EQ(F({{"MOV32mi $edi", "$esi = COPY $edi; MOV32mi $esi"}}), "proved");
  EXPECT_EQ(F({{"$edi", "$rdi"}}), "refuted");
}

TEST(Hardware, ALoadMayNotGrow) {
  Original F(
      X86,
      "$ax = MOV16rm $rdi, 1, $noreg, 0, $noreg :: (load (s16)); RET 0, $al");
  EXPECT_EQ(F({{"$ax = MOV16rm", "$al = MOV8rm"}, {"s16", "s8"}}), "proved");
  EXPECT_EQ(F({{"$ax = MOV16rm", "$rax = MOV64rm"}}), "unknown: may-fault");
}

TEST(Hardware, OnlyADereferenceableLoadMayRunOnMorePaths) {
  auto Hoisted = [](StringRef Flags) {
    std::string Load =
        "$w1 = LDRWui $x0, 0 :: (" + Flags.str() + " load (s32));";
    std::string Test = "CBZX $x0, %bb.2; bb.1:;";
    std::string Rest = "RET_ReallyLR implicit $w1; bb.2:; RET_ReallyLR";
    return proveBodies(AArch64, Test + Load + Rest, Load + Test + Rest);
  };
  EXPECT_EQ(Hoisted("dereferenceable invariant").Verdict, ProofResult::Proved);
  EXPECT_EQ(Hoisted("invariant").Rule, "may-fault");
}

TEST(Hardware, AnImmediateMustFitItsField) {
  Original Wide(
      X86, "$rax = MOV64ri 4294967295; $rcx = MOV64ri -1; RET 0, $rax, $rcx");
  EXPECT_EQ(Wide({{"MOV64ri -1", "MOV64ri32 -1"}}), "proved");
  EXPECT_NE(Wide({{"MOV64ri 4", "MOV64ri32 4"}}), "proved");
  Original Rotated(
      ARM, "$r0 = MOVi16 257, 14, $noreg; $r1 = MOVi16 1020, 14, $noreg;"
           "BX_RET 14, $noreg, implicit $r0, implicit $r1");
  EXPECT_EQ(Rotated({{"MOVi16 1020, 14,", "MOVi 1020, 14, $noreg,"}}),
            "proved");
  EXPECT_NE(Rotated({{"MOVi16 257, 14,", "MOVi 257, 14, $noreg,"}}), "proved");
}

TEST(Hardware, ARegisterListHasNoOrder) {
  Original F(ARM, "$r2 = COPY $r3; $r4 = COPY $r5; STMIA $r0, 14, $noreg, $r2, "
                  "$r4; BX_RET 14, $noreg");
  EXPECT_EQ(F({{"$r2, $r4", "$r3, $r5"}}), "proved");
  EXPECT_EQ(F({{"$r2 = COPY", "$r6 = COPY"}, {"$r2, $r4", "$r6, $r4"}}),
            "refuted");
}

TEST(Hardware, ANeonListNamesOnlyItsFirstRegister) {
  Original F(
      ARM,
      "$d18 = COPY $d0; $d20 = COPY $d1;"
      "VST1d8Q $r0, 0, $d16, 14, $noreg, implicit $q8_q9; BX_RET 14, $noreg");
  EXPECT_EQ(F({{"COPY $d1", "COPY $d2"}}), "proved");
  EXPECT_EQ(F({{"COPY $d0", "COPY $d2"}}), "refuted");
}

TEST(Hardware, ANeonListMustOwnUpToWhatItWrites) {
  Original F(
      ARM,
      "$d0 = VLD1d64Q $r0, 0, 14, $noreg, implicit-def $q0_q1; $d4 = COPY $d3;"
      "BX_RET 14, $noreg, implicit $d4");
  EXPECT_EQ(F({{"COPY $d3", "COPY $d2"}}), "refuted");
  EXPECT_EQ(F({{", implicit-def $q0_q1", ""}}), "unknown: misencoded");
}

TEST(Hardware, ABlockPredicatesWhateverComesNext) {
  StringRef Plain = "$r1 = t2MOVi 7, 14, $noreg, $noreg;";
  Original F(
      Thumb2,
      "$r1 = t2MOVi 7, 14, $noreg, $noreg; t2IT 0, 12, implicit-def $itstate;"
      "$r0 = t2MOVi 1, 0, $cpsr, $noreg, implicit $r0, implicit $itstate;"
      "$r0 = t2MOVi 2, 1, $cpsr, $noreg, implicit $r0, implicit $itstate;"
      "tBX_RET 14, $noreg, implicit $r0, implicit $r1");
  EXPECT_EQ(F({{Plain, ""}, {"tBX_RET", (Plain + "tBX_RET").str()}}), "proved");
  EXPECT_EQ(F({{Plain, ""}, {"$r0 =", (Plain + "$r0 =").str()}}), "refuted");
  EXPECT_EQ(F({{Plain, "$r1, $noreg = tMOVi8 7, 14, $noreg;"}}), "refuted");
}

TEST(Hardware, APredicatedInstructionKeepsTheInputThatItIsTiedTo) {
  Original F(Thumb2, "$r0, $noreg = tAND $r0, $r1, 0, $cpsr; tBX_RET 14, "
                     "$noreg, implicit $r0");
  EXPECT_EQ(F({{"$r0, $noreg = tAND $r0, $r1, 0, $cpsr;",
                "$r1, $noreg = tAND $r1, $r0, 0, $cpsr; $r0 = COPY $r1;"}}),
            "refuted");
}

TEST(Hardware, AReturnLoadsAndReadsTheRegistersThatItNames) {
  Original Pop(Thumb2, "$sp = t2LDMIA_RET $sp, 14, $noreg, def $r4, def $pc");
  EXPECT_EQ(Pop({}), "proved");
  EXPECT_EQ(Pop({{"$r4", "$r5"}}), "unknown: event-changed");
  EXPECT_EQ(Original(AArch64, "RET undef $lr")({{"undef $lr", "$x5"}}),
            "unknown: event-changed");
}

TEST(Hardware, ACalleeWritesWhatItsCallNoLongerLists) {
  Original F(AArch64,
             "BL @callee, csr_aarch64_aapcs, implicit-def $lr, implicit $sp,"
             "implicit-def $x0, implicit-def $x21; RET_ReallyLR");
  EXPECT_EQ(F({{"implicit-def $x0,", ""}}), "proved");
  EXPECT_EQ(F({{", implicit-def $x21", ""}}), "unknown: event-changed");
}

TEST(Hardware, AssemblyClobbersEarlyByItsConstraint) {
  Original F(X86, "INLINEASM &\"\", 0, 11, def early-clobber renamable $eax, "
                  "9, renamable $edi; RET 0, $eax");
  EXPECT_EQ(F({{"early-clobber renamable $eax", "renamable $ecx"},
               {"RET", "$eax = COPY $ecx; RET"}}),
            "proved");
  EXPECT_EQ(F({{"early-clobber renamable $eax", "renamable $edi"},
               {"RET", "$eax = COPY $edi; RET"}}),
            "refuted");
}

TEST(Hardware, WideVectorsAndMasks) {
  MachineChoice Avx512{.Triple = X86.Triple, .CPU = "x86-64-v4"};
  Original Shuffle(Avx512, "$zmm0 = VSHUFPDZrri $zmm0, $zmm1, 0; RET 0, $zmm0");
  EXPECT_NE(Shuffle({{"$zmm1, 0", "$zmm1, 252"}}), "proved");

  Original Upper(Avx512, "$xmm0 = COPY $xmm1; VZEROUPPER implicit-def $ymm0, "
                         "implicit-def $ymm1, implicit-def $ymm2,"
                         "implicit-def $ymm3, implicit-def $ymm4, implicit-def "
                         "$ymm5, implicit-def $ymm6, implicit-def $ymm7,"
                         "implicit-def $ymm8, implicit-def $ymm9, implicit-def "
                         "$ymm10, implicit-def $ymm11, implicit-def $ymm12,"
                         "implicit-def $ymm13, implicit-def $ymm14, "
                         "implicit-def $ymm15; RET 0, $xmm0");
  EXPECT_EQ(Upper({{"COPY $xmm1", "COPY $xmm2"}}), "refuted");

  Original Mask(
      Avx512,
      "$k1 = KMOVWkr $edi; KMOVWmk %stack.0, 1, $noreg, 0, $noreg, $k1;"
      "$k2 = KMOVWkm %stack.0, 1, $noreg, 0, $noreg; $eax = KMOVDrk $k2; RET "
      "0, $eax",
      Slots);
  EXPECT_EQ(Mask({{"KMOVDrk $k2", "KMOVDrk $k1"}}), "proved");
  EXPECT_EQ(Mask({{"KMOVWmk", "KMOVBmk"}}), "refuted");
  EXPECT_EQ(Mask({{"KMOVWkm", "KMOVDkm"}}), "refuted");
}

TEST(Hardware, AnX87SpillMustSuitItsValueAndItsReload) {
  auto Through = [&](StringRef Class, StringRef Store, StringRef Load) {
    std::string Body =
        ("%0:" + Class + " = COPY $fp0; $fp1 = COPY %0; RET 0, $fp1").str();
    StringRef Slot = " %stack.0, 1, $noreg, 0, $noreg,",
              Status = " implicit-def $fpsw, implicit $fpcw";
    return Original(I386, Body, Slots)(
        {{"$fp1 = COPY %0", (Store + Slot + " $fp0," + Status +
                             "; $fp1 = " + Load + Slot + Status)
                                .str()}});
  };
  EXPECT_EQ(Through("rfp64", "ST_Fp64m", "LD_Fp64m"), "proved");
  EXPECT_EQ(Through("rfp80", "ST_Fp64m", "LD_Fp64m"), "refuted");
  EXPECT_EQ(Through("rfp64", "ST_FpP80m", "LD_Fp64m"), "refuted");
}

TEST(Hardware, FlagsLieAtTheTopOfAGeneralRegister) {
  Original F(AArch64, "$nzcv = COPY $x0; $w0 = CSELWr $w1, $w2, 0, implicit "
                      "$nzcv; RET_ReallyLR implicit $w0");
  EXPECT_EQ(F({{"$nzcv =", "$w0 = ORRWrr $wzr, $w0; $nzcv ="}}), "proved");
  EXPECT_EQ(F({{"$nzcv =", "$x0 = UBFMXri $x0, 0, 7; $nzcv ="}}), "refuted");
}

TEST(Hardware, ALandingPadIsEnteredFromTheLabelledCall) {
  Original F(
      X86,
      "bb.0:; successors: %bb.1, %bb.2; %0:gr32 = COPY $edi; EH_LABEL "
      "<mcsymbol a>;"
      "CALL64pcrel32 @callee, csr_64, implicit $rsp, implicit $ssp; EH_LABEL "
      "<mcsymbol b>;"
      "CALL64pcrel32 @g, csr_64, implicit $rsp, implicit $ssp; JMP_1 %bb.1;"
      "bb.1:; RET 0; bb.2 (landing-pad):; $eax = COPY %0; RET 0, $eax");
  EXPECT_EQ(F({{"%0:gr32 =", "%1:gr32 ="},
               {"CALL64pcrel32 @g", "%0:gr32 = COPY %1; CALL64pcrel32 @g"}}),
            "refuted");
}

} // namespace
} // namespace regproof::harness::test
