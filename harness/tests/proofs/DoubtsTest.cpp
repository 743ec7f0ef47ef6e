// Changes that are right for a reason that the prover may not know. None may be
// refuted.

#include "harness/tests/proofs/Original.h"
#include <gtest/gtest.h>

using namespace llvm;

namespace regproof::harness::test {
namespace {

TEST(Doubts, ReassociatedInstructions) {
  Original F(X86, "%0:vr128 = PADDBrr $xmm0, $xmm1; %1:vr128 = PADDBrr %0, "
                  "$xmm2; $xmm0 = COPY %1; RET 0, $xmm0");
  EXPECT_EQ(F({{"$xmm0, $xmm1", "$xmm2, $xmm1"}, {"%0, $xmm2", "%0, $xmm0"}}),
            "unknown: value");
  EXPECT_EQ(F({{"$xmm0, $xmm1", "$xmm2, $xmm1"}}), "refuted");
}

TEST(Doubts, FlagsThatStandInForACompare) {
  Original Shift(X86, "$rdi = SHR64ri $rdi, 32, implicit-def $eflags; TEST64rr "
                      "$rdi, $rdi, implicit-def $eflags;"
                      "$al = SETCCr 4, implicit $eflags; RET 0, $al");
  EXPECT_EQ(Shift({{"TEST64rr $rdi, $rdi, implicit-def $eflags;", ""}}),
            "unknown: value");
  EXPECT_EQ(Shift({{"TEST64rr $rdi, $rdi", "TEST64rr $rsi, $rsi"}}), "refuted");
  Original Negate(
      AArch64,
      "$w0 = SUBSWrr $w0, $w1, implicit-def $nzcv; $wzr = SUBSWri $w0, 0, 0, "
      "implicit-def $nzcv;"
      "$w0 = CSNEGWr $w0, $w0, 5, implicit $nzcv; RET_ReallyLR implicit $w0");
  EXPECT_EQ(Negate({{"$wzr = SUBSWri $w0, 0, 0, implicit-def $nzcv;", ""}}),
            "proved");
}

TEST(Doubts, ASumThatIsPromisedNotToOverflow) {
  auto Judge = [](StringRef Flag) {
    std::string Body = ("$edi = " + Flag +
                        " ADD32rr $edi, $esi, implicit-def $eflags;"
                        "TEST32rr $edi, $edi, implicit-def $eflags; $al = "
                        "SETCCr 12, implicit $eflags; RET 0, $al")
                           .str();
    return Original(X86,
                    Body)({{"TEST32rr $edi, $edi, implicit-def $eflags;", ""}});
  };
  EXPECT_EQ(Judge("nsw"), "unknown: wrapping");
  EXPECT_EQ(Judge(""), "refuted");
}

TEST(Doubts, LoadsThatCrossAStoreBothWays) {
  Original F(AArch64,
             "$w3 = LDRWui $x1, 0; STRWui $w5, $x0, 0; $w4 = LDRWui $x2, 0;"
             "RET_ReallyLR implicit $w3, implicit $w4");
  EXPECT_EQ(F({{"$w4 = LDRWui $x2", "$w3 = LDRWui $x1"},
               {"$w3 = LDRWui $x1", "$w4 = LDRWui $x2"}}),
            "unknown: load-order");
}

TEST(Doubts, LoadsOfJustTheBitsThatMatter) {
  Original Scalar(
      X86, "$xmm1 = MOVSSrm $rdi, 1, $noreg, 0, $noreg :: (load (s32));"
           "$xmm0 = DIVSSrr_Int $xmm0, $xmm1, implicit $mxcsr; RET 0, $xmm0");
  EXPECT_EQ(Scalar({{"rr_Int $xmm0, $xmm1, implicit $mxcsr",
                     "rm_Int $xmm0, $rdi, 1, $noreg, 0, $noreg, implicit "
                     "$mxcsr :: (load (s32))"}}),
            "unknown: value");
  Original Constant(X86,
                    "$xmm0 = MOVAPSrm $rip, 1, $noreg, %const.2, $noreg :: "
                    "(load (s128) from constant-pool);"
                    "RET 0, $xmm0",
                    Pool);
  EXPECT_EQ(Constant({{"MOVAPSrm", "MOVSSrm"}}), "proved");
}

TEST(Doubts, WhatFollowsMergedStores) {
  Original F(
      AArch64,
      "bb.0:; CBZW $w1, %bb.2; bb.1:; STRXui $x2, $x0, 0; STRXui $x3, $x0, 1;"
      "BL @callee, csr_aarch64_aapcs, implicit-def $lr, implicit $sp, "
      "implicit-def $x0;"
      "bb.2:; RET_ReallyLR implicit $x0");
  EXPECT_EQ(
      F({{"STRXui $x2, $x0, 0; STRXui $x3, $x0, 1", "STPXi $x2, $x3, $x0, 0"}}),
      "proved");
}

TEST(Doubts, BitsAboveANarrowCopyThatAreZeroByChance) {
  Original F(X86, "$eax = COPY $edi; RET 0, $rax");
  EXPECT_EQ(F({{"$eax = COPY $edi", "$rax = COPY $rsi; $ax = COPY $di"}}),
            "refuted");
  EXPECT_EQ(
      F({{"$eax = COPY $edi",
          "$rax = SHL64ri $rax, 32, implicit-def $eflags; $edi = MOV32rr $edi;"
          "$rax = OR64rr $rax, $rdi, implicit-def $eflags"}}),
      "unknown: value");
}

TEST(Doubts, WhatABranchHasShown) {
  Original Zero(AArch64,
                "bb.0:; $w0 = BICSWrr $w0, $w1, implicit-def $nzcv; Bcc 1, "
                "%bb.2, implicit $nzcv;"
                "bb.1:; $w0 = COPY $wzr; bb.2:; RET_ReallyLR implicit $w0");
  EXPECT_EQ(Zero({{"$w0 = COPY $wzr;", ""}}), "proved");

  Original Inverted(Thumb2, "bb.0:; tCBZ $r1, %bb.2; bb.1:; $r0 = COPY $r2; "
                            "bb.2:; tBX_RET 14, $noreg, implicit $r0");
  EXPECT_EQ(Inverted({{"tCBZ $r1, %bb.2",
                       "tCBNZ $r1, %bb.1; t2B %bb.2, 14, $noreg"}}),
            "proved");
}

TEST(Doubts, AnInstructionThatMakesSomeConstant) {
  Original F(AArch64, "$d0 = FMOVDi 0; $d1 = COPY $d0; RET_ReallyLR implicit "
                      "$d0, implicit $d1");
  EXPECT_EQ(
      F({{"$d1 = COPY $d0", "$x0 = MOVZXi 16384, 48; $d1 = FMOVXDr $x0"}}),
      "unknown: value");
}

TEST(Doubts, LocalObjectsThatExchangeTheirNumbers) {
  Original F(AArch64,
             "STRXui $x0, %stack.0, 0 :: (volatile store (s64)); STRXui $x1, "
             "%stack.1, 0 :: (volatile store (s64)); RET_ReallyLR",
             "stack: [{id: 0, size: 8, alignment: 8}, {id: 1, size: 8, "
             "alignment: 8}]");
  EXPECT_EQ(F({{"$x0, %stack.0", "$x0, %stack.1"},
               {"$x1, %stack.1", "$x1, %stack.0"}}),
            "unknown: value");
  EXPECT_EQ(F({{"$x1, %stack.1", "$x0, %stack.1"}}), "refuted");
}

TEST(Doubts, ACallOfSomethingNew) {
  StringRef Call =
      "BL @callee, csr_aarch64_aapcs, implicit-def $lr, implicit $sp;";
  std::string Body = Call.str() + "RET_ReallyLR", Twice = Call.str() + "RET";
  Original F(AArch64, Body);
  EXPECT_EQ(F({{"RET", Twice}}), "refuted");
  EXPECT_EQ(F({{"RET", Twice}, {"@callee", "@g"}}), "unknown: event-added");
}

TEST(Doubts, ALoadThatLosesItsMemoryOperand) {
  Original F(X86, "$eax = MOV32rm $rdi, 1, $noreg, 0, $noreg :: (volatile load "
                  "(s32)); RET 0, $eax");
  EXPECT_EQ(F({{" :: (volatile load (s32))", ""}}), "unknown: event-lost");
  EXPECT_EQ(F({{"volatile ", ""}}), "refuted");
}

TEST(Doubts, AStoreThatTheNextOverwrites) {
  Original F(AArch64, "STRWui $w1, $x0, 1; STRWui $w2, $x0, 2; STRWui $w3, "
                      "$x0, 1; RET_ReallyLR");
  EXPECT_EQ(F({{"STRWui $w1, $x0, 1;", ""}}), "unknown: event-lost");
  EXPECT_EQ(F({{"STRWui $w2, $x0, 2;", ""}}), "refuted");
  EXPECT_EQ(F({{"$w3", "undef $w3"}}), "refuted");
}

TEST(Doubts, WhichOfTwoLoadsTookAnUndefinedAddress) {
  Original F(
      AArch64,
      "$w2 = LDRWui $x0, 0; $w3 = LDRWui undef $x1, 0; CBZW $w2, %bb.1; bb.1:;"
      "$w4 = CLZWr $w2; RET_ReallyLR implicit $w3, implicit $w4");
  EXPECT_EQ(F({{"CLZWr", "CLSWr"}}), "unknown: value");
}

TEST(Doubts, BitsThatAreNoPartOfAValue) {
  MachineChoice Half{.Triple = X86.Triple, .Features = "+avx512fp16"};
  Original Spilled(
      Half,
      "%0:fr16x = COPY $xmm1; %1:fr16x = VADDSHZrr $xmm0, %0, implicit $mxcsr;"
      "$xmm0 = COPY %1; RET 0, $xmm0",
      "stack: [{id: 0, type: spill-slot, size: 4, alignment: 4}]");
  EXPECT_EQ(Spilled({{"%1:fr16x =",
                      "VMOVSHZmr %stack.0, 1, $noreg, 0, $noreg, %0;"
                      "%0:fr16x = VMOVSHZrm_alt %stack.0, 1, $noreg, 0, $noreg;"
                      "%1:fr16x ="}}),
            "proved");
  Original Fenced(X86, "%0:fr32 = COPY $xmm0; %0:fr32 = ARITH_FENCE %0; $xmm0 "
                       "= COPY %0; RET 0, $xmm0");
  EXPECT_EQ(
      Fenced(
          {{"%0:fr32 = COPY $xmm0; %0:fr32 = ARITH_FENCE %0; $xmm0 = COPY %0",
            "$xmm0 = ARITH_FENCE $xmm0"}}),
      "proved");
}

TEST(Doubts, AReservedRegisterThatAssemblyAsksFor) {
  Original F(X86, "$r17w = COPY $di; INLINEASM &\"\", 1, 9, $r17w; RET 0");
  EXPECT_EQ(F({{"$r17w = COPY $di", "$r17d = COPY $edi"}}), "unknown: value");
  EXPECT_EQ(F({{"$di", "$si"}}), "refuted");
}

} // namespace
} // namespace regproof::harness::test
