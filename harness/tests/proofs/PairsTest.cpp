// For each way of saying "proved": a right function that needs it, and a wrong
// one of the same shape that it must not let through.

#include "harness/tests/proofs/Original.h"
#include <gtest/gtest.h>

using namespace llvm;

namespace regproof::harness::test {
namespace {

TEST(Pairs, CommutesOnlyWhatCommutes) {
  Original F(X86, "%0:fr32 = COPY $xmm0; %1:fr32 = COPY $xmm1;"
                  "%2:fr32 = MULSSrr %0, %1, implicit $mxcsr;"
                  "%3:fr32 = DIVSSrr %2, %1, implicit $mxcsr;"
                  "$xmm0 = COPY %3; RET 0, $xmm0");
  EXPECT_EQ(F({{"MULSSrr %0, %1", "MULSSrr %1, %0"}}), "proved");
  EXPECT_EQ(F({{"DIVSSrr %2, %1", "DIVSSrr %1, %2"}}), "refuted");
  EXPECT_EQ(F({{"DIVSSrr", "SUBSSrr"}}), "unknown: value");
}

TEST(Pairs, CommutedSelectInvertsItsCondition) {
  Original F(X86, "%0:gr32 = COPY $edi; %1:gr32 = COPY $esi;"
                  "CMP32rr %0, %1, implicit-def $eflags;"
                  "%2:gr32 = CMOV32rr %0, %1, 12, implicit $eflags;"
                  "$eax = COPY %2; RET 0, $eax");
  EXPECT_EQ(F({{"%0, %1, 12", "%1, %0, 13"}}), "proved");
  EXPECT_EQ(F({{"%0, %1, 12", "%1, %0, 12"}}), "refuted");
}

TEST(Pairs, CommutedFusedMultiplyChangesItsForm) {
  MachineChoice Haswell{.Triple = X86.Triple, .CPU = "haswell"};
  Original F(
      Haswell,
      "%0:vr128 = COPY $xmm0; %1:vr128 = COPY $xmm1; %2:vr128 = COPY $xmm2;"
      "%3:vr128 = VFMADD213PSr %0, %1, %2, implicit $mxcsr;"
      "$xmm0 = COPY %3; RET 0, $xmm0");
  EXPECT_EQ(F({{"213PSr %0, %1, %2", "231PSr %2, %1, %0"}}), "proved");
  EXPECT_EQ(F({{"213PSr %0, %1, %2", "213PSr %2, %1, %0"}}), "refuted");
}

TEST(Pairs, NarrowAddBecomesWideLea) {
  Original F(X86, "%0:gr16 = COPY $di;"
                  "%1:gr16 = ADD16ri %0, 5, implicit-def dead $eflags;"
                  "$ax = COPY %1; RET 0, $ax");
  auto Lea = [&](StringRef Rest) {
    std::string Text =
        ("undef %2.sub_16bit:gr64_nosp = COPY %0; %3:gr32 = LEA64_32r " + Rest +
         ", $noreg; %1:gr16 = COPY %3.sub_16bit")
            .str();
    return F({{"%1:gr16 = ADD16ri %0, 5, implicit-def dead $eflags", Text}});
  };
  EXPECT_EQ(Lea("%2, 1, $noreg, 5"), "proved");
  EXPECT_EQ(Lea("%2, 1, $noreg, 261"), "refuted");
  EXPECT_EQ(Lea("$noreg, 2, %2, 5"), "refuted");
}

TEST(Pairs, DisjointAddIsAnOrButNoOtherAddIs) {
  StringRef Body =
      "$edi = ADD32rr_DB $edi, $esi, implicit-def dead $eflags;"
      "$edi = ADD32rr $edi, $edx, implicit-def dead $eflags; RET 0, $edi";
  Original F(X86, Body);
  EXPECT_EQ(F({{"ADD32rr_DB", "OR32rr"}}), "proved");
  EXPECT_EQ(F({{"ADD32rr $", "OR32rr $"}}), "refuted");
  EXPECT_NE(F({{"ADD32rr $", "ADD32rr_DB $"}}), "proved");
}

TEST(Pairs, Z3RelatesDifferentArithmeticInsideALoop) {
  Original F(X86, "bb.0:; %0:gr32 = COPY $edi; %1:gr32 = COPY $esi;"
                  "bb.1:; %0:gr32 = IMUL32rri %0, 2, implicit-def dead $eflags;"
                  "%1:gr32 = SUB32ri %1, 1, implicit-def $eflags;"
                  "JCC_1 %bb.1, 5, implicit $eflags;"
                  "bb.2:; $eax = COPY %0; RET 0, $eax");
  EXPECT_EQ(F({{"IMUL32rri %0, 2", "ADD32rr %0, %0"}}), "proved");
  EXPECT_EQ(F({{"IMUL32rri %0, 2", "ADD32rr %0, %1"}}), "refuted");
  EXPECT_EQ(F({{"IMUL32rri %0, 2", "ADD32ri %0, 2"}}), "refuted");
}

TEST(Pairs, FindsADifferenceThatNeedsSeveralIterations) {
  Original F(
      X86,
      "bb.0:; %0:gr32 = COPY $edi; %1:gr32 = COPY $edi; %2:gr32 = COPY $esi;"
      "%3:gr32 = MOV32ri 50;"
      "bb.1:; %4:gr32 = COPY %0; %0:gr32 = COPY %1; %1:gr32 = COPY %2; %2:gr32 "
      "= COPY %4;"
      "%3:gr32 = SUB32ri %3, 1, implicit-def $eflags;"
      "JCC_1 %bb.1, 5, implicit $eflags;"
      "bb.2:; $eax = COPY %1; RET 0, $eax");
  EXPECT_EQ(F({{"%4:gr32 = COPY %0", "%5:gr32 = COPY %0; %4:gr32 = COPY %5"}}),
            "proved");
  EXPECT_EQ(F({{"%2:gr32 = COPY %4", "%2:gr32 = COPY %1"}}), "refuted");
}

TEST(Pairs, SplitsEdgesAndInvertsBranches) {
  Original F(AArch64, "bb.0:; %0:gpr32 = COPY $w0; %1:gpr32 = COPY $w1; CBZW "
                      "%0, %bb.2; B %bb.1;"
                      "bb.1:; %1:gpr32 = COPY %0; B %bb.2;"
                      "bb.2:; $w0 = COPY %1; RET_ReallyLR implicit $w0");
  EXPECT_EQ(F({{"CBZW %0, %bb.2; B %bb.1", "CBNZW %0, %bb.1; bb.3:; B %bb.2"}}),
            "proved");
  EXPECT_NE(F({{"CBZW %0, %bb.2; B %bb.1", "CBZW %0, %bb.1; bb.3:; B %bb.2"}}),
            "proved");
  EXPECT_EQ(F({{"CBZW %0", "CBZW %1"}}), "refuted");
}

TEST(Pairs, JumpTablesMustAgree) {
  StringRef Body = "bb.0:; successors: %bb.1, %bb.2; JMP64m $noreg, 8, $rdi, "
                   "%jump-table.0, $noreg;"
                   "bb.1:; $eax = MOV32ri 1; RET 0, $eax; bb.2:; $eax = "
                   "MOV32ri 2; RET 0, $eax";
  auto SubjectWith = [&](StringRef Blocks, LoadedModule &File) {
    File =
        loadMir(X86, mirOf(Body, ("jumpTable: {kind: block-address, entries: "
                                  "[{id: 0, blocks: [" +
                                  Blocks + "]}]}")
                                     .str()));
    return subjectOf(File.machineFunction(File.Functions.front()));
  };
  std::array<LoadedModule, 4> Files;
  auto Before = SubjectWith("'%bb.1', '%bb.2', '%bb.1'", Files[0]);
  auto Judge = [&](StringRef Blocks, LoadedModule &File) {
    return prove(*Before, *SubjectWith(Blocks, File), {}).Verdict;
  };
  EXPECT_EQ(Judge("'%bb.1', '%bb.2', '%bb.1'", Files[1]), ProofResult::Proved);
  EXPECT_EQ(Judge("'%bb.2', '%bb.1', '%bb.2'", Files[2]), ProofResult::Refuted);
  EXPECT_NE(Judge("'%bb.1', '%bb.2', '%bb.2'", Files[3]), ProofResult::Proved);
}

TEST(Pairs, ALandingPadSeesTheStateAtTheCall) {
  Original F(
      X86,
      "bb.0:; successors: %bb.1, %bb.2; %0:gr32 = COPY $edi; %1:gr32 = COPY %0;"
      "CALL64pcrel32 @callee, csr_64, implicit $rsp, implicit $ssp; JMP_1 "
      "%bb.1;"
      "bb.1:; RET 0; bb.2 (landing-pad):; $eax = COPY %1; RET 0, $eax");
  EXPECT_EQ(F({{"$eax = COPY %1", "$eax = COPY %0"}}), "proved");
  EXPECT_EQ(
      F({{"%1:gr32 = COPY %0;", ""}, {"JMP_1", "%1:gr32 = COPY %0; JMP_1"}}),
      "refuted");
}

TEST(Pairs, RematerializesOnlyWhileTheInputHolds) {
  Original F(AArch64,
             "bb.0:; %0:gpr64common = COPY $x0; %1:gpr64common = COPY $x1;"
             "%2:gpr64common = ADDXri %0, 8, 0;"
             "bb.1:; %1:gpr64common = LDRXui %1, 0; CBNZX %1, %bb.1;"
             "bb.2:; $x0 = COPY %2; RET_ReallyLR implicit $x0");
  EXPECT_EQ(F({{"$x0 = COPY %2", "$x0 = ADDXri %0, 8, 0"}}), "proved");
  EXPECT_EQ(F({{"$x0 = COPY %2", "$x0 = ADDXri %0, 8, 0"},
               {"CBNZX", "%0:gpr64common = COPY %1; CBNZX"}}),
            "refuted");
}

TEST(Pairs, RepeatsOnlyLoadsOfConstantMemory) {
  Original F(X86, "%0:gr64 = COPY $rdi;"
                  "%1:gr32 = MOV32rm %0, 1, $noreg, 0, $noreg :: "
                  "(dereferenceable invariant load (s32));"
                  "%2:gr32 = MOV32rm %0, 1, $noreg, 4, $noreg :: (load (s32));"
                  "CALL64pcrel32 @callee, csr_64, implicit $rsp, implicit $ssp;"
                  "$eax = COPY %1; $edx = COPY %2; RET 0, $eax, $edx");
  EXPECT_EQ(F({{"COPY %1", "MOV32rm %0, 1, $noreg, 0, $noreg :: "
                           "(dereferenceable invariant load (s32))"}}),
            "proved");
  EXPECT_EQ(
      F({{"COPY %2", "MOV32rm %0, 1, $noreg, 4, $noreg :: (load (s32))"}}),
      "unknown: load-order");
  EXPECT_NE(F({{"COPY %2",
                "MOV32rm %0, 1, $noreg, 4, $noreg :: (invariant load (s32))"}}),
            "proved");
}

TEST(Pairs, ReordersOnlyAccessesThatCannotAlias) {
  StringRef A = "STRWui $w2, $x0, 0 :: (store (s32) into %ir.p);";
  StringRef B = "STRWui $w3, $x0, 1 :: (store (s32) into %ir.p + 4);";
  StringRef C = "STRWui $w4, $x1, 0 :: (store (s32) into %ir.q);";
  StringRef L = "$w5 = LDRWui $x0, 2 :: (load (s32) from %ir.p + 8);";
  StringRef V = "$w6 = LDRWui $x0, 3 :: (volatile load (s32) from %ir.p + 12);";
  StringRef W = "STRWui $w7, $x0, 4 :: (volatile store (s32) into %ir.p + 16);";
  auto Judge = [&](const Twine &After) {
    StringRef End = "RET_ReallyLR implicit $w5";
    return proveBodies(AArch64, (A + B + L + C + V + W + End).str(),
                       (After + End).str());
  };
  EXPECT_EQ(Judge(L + B + A + C + V + W).Verdict, ProofResult::Proved);
  EXPECT_EQ(Judge(A + L + C + B + V + W).Rule, "store-order");
  EXPECT_EQ(Judge(A + B + C + L + V + W).Rule, "load-order");
  EXPECT_EQ(Judge(A + B + L + C + W + V).Verdict, ProofResult::Refuted);
  EXPECT_EQ(Judge(A + B + L + C + W).Verdict, ProofResult::Refuted);
  EXPECT_EQ(Judge(A + L + C + V + W).Verdict, ProofResult::Refuted);
}

TEST(Pairs, FoldsSpills) {
  Original F(X86,
             "$edi = ADD32rr $edi, $esi, implicit-def dead $eflags;"
             "TEST32rr $edi, $edi, implicit-def $eflags;"
             "$al = SETCCr 4, implicit $eflags; RET 0, $al",
             Slots);
  auto Folded = [&](StringRef Slot, StringRef Number) {
    std::string Test =
        ("CMP32mi " + Slot + ", 1, $noreg, 0, $noreg, " + Number).str();
    return F({{"$edi = ADD32rr $edi,",
               "MOV32mr %stack.0, 1, $noreg, 0, $noreg, $edi;"
               "ADD32mr %stack.0, 1, $noreg, 0, $noreg,"},
              {"TEST32rr $edi, $edi", Test}});
  };
  EXPECT_EQ(Folded("%stack.0", "0"), "proved");
  EXPECT_EQ(Folded("%stack.1", "0"), "refuted");
  EXPECT_EQ(Folded("%stack.0", "1"), "refuted");
}

TEST(Pairs, ASpillKeepsOnlyWhatItStores) {
  Original F(AArch64, "$q1 = COPY $q0; RET_ReallyLR implicit $q1", Slots);
  EXPECT_EQ(F({{"$q1 = COPY $q0",
                "STRQui $q0, %stack.0, 0; $q1 = LDRQui %stack.0, 0"}}),
            "proved");
  EXPECT_EQ(F({{"$q1 = COPY $q0",
                "STRDui $d0, %stack.0, 0; $q1 = LDRQui %stack.0, 0"}}),
            "refuted");
  Original Tuple(AArch64, "$q2_q3 = COPY $q0_q1; RET_ReallyLR implicit $q3",
                 "stack: [{id: 0, type: spill-slot, size: 32, alignment: 16}]");
  StringRef Copy = "$q2_q3 = COPY $q0_q1";
  EXPECT_EQ(
      Tuple(
          {{Copy, "ST1Twov2d $q0_q1, %stack.0; $q2_q3 = LD1Twov2d %stack.0"}}),
      "proved");
  EXPECT_EQ(
      Tuple(
          {{Copy, "ST1Twov2d $q0_q1, %stack.0; $q3_q4 = LD1Twov2d %stack.0"}}),
      "refuted");
}

TEST(Pairs, ACallKeepsOnlyWhatItsMaskSays) {
  Original F(
      AArch64,
      "%0:fpr128 = COPY $q0; %1:fpr64 = COPY $d1;"
      "BL @callee, csr_aarch64_aapcs, implicit-def $lr, implicit $sp;"
      "$q0 = COPY %0; $d1 = COPY %1; RET_ReallyLR implicit $q0, implicit $d1");
  EXPECT_EQ(F({{"%1:fpr64 =", "$d8 ="}, {"COPY %1", "COPY $d8"}}), "proved");
  EXPECT_EQ(F({{"%1:fpr64 =", "$d7 ="}, {"COPY %1", "COPY $d7"}}), "refuted");
  EXPECT_EQ(F({{"%0:fpr128 =", "$q8 ="}, {"COPY %0", "COPY $q8"}}), "refuted");
  EXPECT_EQ(F({{"csr_aarch64_aapcs,", ""}}), "refuted");
  EXPECT_EQ(F({{"@callee", "@g"}}), "refuted");
}

TEST(Pairs, CallsAndReturnsObserveWhatTheyDoNotName) {
  Original F(X86,
             "$rax = COPY $rbx; $rbx = COPY $rdi; $rbx = COPY $rax; $rcx = "
             "COPY $rdi; RET64",
             "frameInfo: {isCalleeSavedInfoValid: true}");
  EXPECT_EQ(F({{"$rcx = COPY $rdi;", ""}}), "proved");
  EXPECT_EQ(F({{"$rbx = COPY $rax;", ""}}), "refuted");
  EXPECT_EQ(F({{"$rcx = COPY", "$rsp = COPY"}}), "refuted");
}

TEST(Pairs, AnEarlyClobberSpoilsAnInputThatSharesItsRegister) {
  Original F(AArch64,
             "early-clobber $w3 = STXRW $w1, $x0 :: (volatile store (s32));"
             "$w0 = COPY $w3; RET_ReallyLR implicit $w0");
  EXPECT_EQ(F({{"$w3 =", "$w4 ="}, {"COPY $w3", "COPY $w4"}}), "proved");
  EXPECT_EQ(F({{"$w3 =", "$w1 ="}, {"COPY $w3", "COPY $w1"}}), "refuted");
}

TEST(Pairs, OnlyARealWriteClearsTheTopHalf) {
  Original F(X86, "$eax = MOV32rr $edi; $ecx = COPY $eax; $edx = COPY $edi; "
                  "RET 0, $rcx, $rdx");
  EXPECT_EQ(
      F({{"$edx = COPY", "$edx = MOV32rr"}, {"$ecx = COPY", "$ecx = MOV32rr"}}),
      "proved");
  EXPECT_EQ(F({{"$edx = COPY $edi", "$rdx = COPY $rdi"}}), "proved");
  EXPECT_EQ(F({{"$eax = MOV32rr", "$eax = COPY"}}), "refuted");
  EXPECT_EQ(F({{"$edx = COPY $edi", "$rdx = COPY $rsi; $dx = COPY $di"}}),
            "refuted");
}

TEST(Pairs, UndefinedIsNotPoison) {
  Original F(X86, "undef %0.sub_8bit:gr32 = COPY $dil;"
                  "%1:gr32 = AND32ri %0, 255, implicit-def dead $eflags;"
                  "$eax = COPY %1; RET 0, $eax");
  EXPECT_EQ(F({{"undef %0.sub_8bit:gr32 = COPY $dil", "%0:gr32 = COPY $edi"}}),
            "proved");
  EXPECT_EQ(F({{"$dil", "$sil"}}), "refuted");
  EXPECT_EQ(F({{"COPY %1", "COPY %0"}}), "refuted");
}

TEST(Pairs, AKilledSuperRegisterDoesNotHideItsArgument) {
  Original F(X86, "$eax = COPY $edi; RET 0, $al, implicit killed $eax");
  EXPECT_EQ(F({{", implicit killed $eax", ""}}), "proved");
  EXPECT_EQ(F({{"COPY $edi", "COPY $esi"}}), "refuted");
}

TEST(Pairs, UndefinedArgumentsPickNoPartner) {
  Original F(X86, "%0:gr32 = IMPLICIT_DEF; %1:gr32 = IMPLICIT_DEF;"
                  "%2:gr32 = XOR32rr %0, %1, implicit-def dead $eflags;"
                  "%3:gr32 = NOT32r %2; $eax = COPY %3; RET 0, $eax");
  EXPECT_NE(F({{"%0, %1", "undef %0, undef %0"}}), "refuted");
}

TEST(Pairs, AnInstructionSettlesUndefinedBitsOnce) {
  Original F(X86, "%0:gr32 = IMPLICIT_DEF; %1:gr32 = BSWAP32r %0;"
                  "$eax = COPY %1; $edx = COPY %1; RET 0, $eax, $edx");
  EXPECT_EQ(F({{"IMPLICIT_DEF", "COPY $edi"}}), "proved");
  EXPECT_EQ(F({{"$edx = COPY %1", "$edx = BSWAP32r undef $edx"}}),
            "unknown: undefined-read-twice");

  Original Twice(X86, "%0:gr32 = IMPLICIT_DEF; %1:gr32 = SUB32rr %0, %0, "
                      "implicit-def dead $eflags;"
                      "$eax = COPY %1; RET 0, $eax");
  // Two-address lowering will rename the tied one.
  EXPECT_EQ(Twice({{"%0, %0", "undef %0, undef %0"}}),
            "unknown: undefined-read-twice");

  Original Untied(AArch64, "%0:gpr32 = IMPLICIT_DEF; %1:gpr32 = SUBWrr %0, %0;"
                           "$w0 = COPY %1; RET_ReallyLR implicit $w0");
  EXPECT_EQ(Untied({{"%0, %0", "undef %0, undef %0"}}), "proved");
  EXPECT_NE(Untied({{"%0, %0", "undef %0, undef %2:gpr32"}}), "proved");
}

TEST(Pairs, UndefinedOnOnePathOnly) {
  Original F(X86,
             "bb.0:; %0:gr32 = IMPLICIT_DEF; TEST32rr $edi, $edi, implicit-def "
             "$eflags;"
             "JCC_1 %bb.2, 4, implicit $eflags;"
             "bb.1:; %0:gr32 = COPY $esi; bb.2:; $eax = COPY %0; RET 0, $eax");
  EXPECT_EQ(F({{"$eax = COPY %0", "$eax = COPY $esi"}}), "proved");
  EXPECT_EQ(F({{"$eax = COPY %0", "$eax = COPY $edi"}}), "refuted");
  EXPECT_EQ(F({{"$eax = COPY %0", "$eax = COPY undef %0"}}), "refuted");
}

TEST(Pairs, MveReadsInactiveLanesOnlyWhenPredicated) {
  Original F(MVE, "$q0 = MVE_VADDi32 $q1, $q2, 0, $noreg, $noreg, $q0;"
                  "$q3 = MVE_VADDi32 $q1, $q2, 1, $vpr, $noreg, $q3;"
                  "tBX_RET 14, $noreg, implicit $q0, implicit $q3");
  EXPECT_EQ(F({{"$noreg, $q0", "$noreg, undef $q0"}}), "proved");
  EXPECT_EQ(F({{"$noreg, $q3", "$noreg, undef $q3"}}), "refuted");
}

TEST(Pairs, APredicatedInstructionMayKeepItsResult) {
  Original F(ARM, "$r0 = COPY $r2; $r0 = ADDri $r1, 1, 0, $cpsr, $noreg; "
                  "BX_RET 14, $noreg, implicit $r0");
  EXPECT_EQ(F({{"COPY $r2", "MOVr $r2, 14, $noreg, $noreg"}}), "proved");
  EXPECT_EQ(F({{"$r0 = COPY $r2;", ""}}), "refuted");
}

TEST(Pairs, OnlyCopiesOfDistinctLanesMayBeBundled) {
  StringRef Whole = "%1:qq = COPY %0";
  Original F(AArch64, "%0:qq = COPY $q0_q1; %1:qq = COPY %0; $q2_q3 = COPY %1;"
                      "RET_ReallyLR implicit $q2_q3");
  auto Bundled = [&](StringRef Second) {
    return F(
        {{Whole,
          ("undef %1.qsub0:qq = COPY %0.qsub0 {; " + Second + "; }").str()}});
  };
  EXPECT_EQ(Bundled("internal %1.qsub1:qq = COPY %0.qsub1"), "proved");
  EXPECT_EQ(Bundled("internal %1.qsub1:qq = COPY %0.qsub0"), "refuted");
  // The rewriter orders the copies by what they read.
  EXPECT_EQ(Bundled("internal %1.qsub1:qq = COPY %0.qsub0; internal "
                    "%1.qsub1:qq = COPY %0.qsub1"),
            "unknown: sequence-changed");
}

TEST(Pairs, AnInfeasiblePathRefutesNothing) {
  Original F(
      X86, "bb.0:; $eax = COPY $esi; CMP32rr $edi, $edi, implicit-def $eflags;"
           "JCC_1 %bb.2, 4, implicit $eflags;"
           "bb.1:; $eax = COPY $edx; bb.2:; RET 0, $eax");
  EXPECT_EQ(F({{"COPY $edx", "COPY $ecx"}}), "unknown: value");
  EXPECT_EQ(F({{"COPY $esi", "COPY $ecx"}}), "refuted");
}

TEST(Pairs, APredicatedInstructionKeepsAVirtualResultThatItReads) {
  Original F(
      ARM,
      "%0:gpr = COPY $r2; %0:gpr = ADDri $r1, 1, 0, $cpsr, $noreg, implicit %0;"
      "$r0 = COPY %0; BX_RET 14, $noreg, implicit $r0");
  EXPECT_EQ(F({{"COPY $r2", "MOVr $r2, 14, $noreg, $noreg"}}), "proved");
  EXPECT_EQ(F({{"COPY $r2", "COPY $r3"}}), "refuted");
  EXPECT_EQ(F({{", implicit %0", ""}}), "refuted");
}

TEST(Pairs, TwoResultsCannotShareARegister) {
  Original F(ARM, "dead $r2, $r0 = UMULL $r1, $r1, 14, $noreg, $noreg; BX_RET "
                  "14, $noreg, implicit $r0");
  EXPECT_EQ(F({{"$r2", "$r3"}}), "proved");
  EXPECT_EQ(F({{"$r2", "$r0"}}), "refuted");
}

TEST(Pairs, AssemblyKeepsTheRegistersThatItNames) {
  Original F(X86, "$eax = COPY $edi; renamable $ecx = COPY $esi;"
                  "INLINEASM &\"\", 1, 9, $eax, 9, renamable $ecx; RET 0");
  EXPECT_EQ(F({{"9, renamable $ecx", "9, renamable $esi"}}), "proved");
  EXPECT_EQ(F({{"9, $eax", "9, $edi"}}), "refuted");
}

TEST(Pairs, APoolOfZerosIsZeroOnlyWhereItLies) {
  Original F(X86, "$xmm0 = V_SET0; RET 0, $xmm0", Pool);
  EXPECT_EQ(F({{"V_SET0", "MOVAPSrm $rip, 1, $noreg, %const.0, $noreg :: (load "
                          "(s128) from constant-pool)"}}),
            "proved");
  EXPECT_EQ(F({{"V_SET0", "MOVAPSrm $rip, 1, $noreg, %const.0, $noreg"}}),
            "proved");
  EXPECT_NE(F({{"V_SET0", "MOVAPSrm $rdi, 1, $noreg, %const.0, $noreg :: (load "
                          "(s128) from constant-pool)"}}),
            "proved");
  EXPECT_NE(F({{"V_SET0", "MOVAPSrm $rip, 1, $noreg, %const.1, $noreg :: (load "
                          "(s128) from constant-pool)"}}),
            "proved");
}

TEST(Pairs, AccessesAtOtherOffsetsFromOneBaseCannotAlias) {
  auto Sunk = [](const std::string &Store, const std::string &Above) {
    std::string Body = Store + "$x5 = LDRXui $x0, 0 :: (load (s64));"
                               "$x6 = LDRXui $x0, 1 :: (load (s64));"
                               "RET_ReallyLR implicit $x5, implicit $x6";
    return Original(AArch64, Body)({{Store, ""}, {Above, Store + Above}});
  };
  std::string Store = "STRWui $w2, $x0, 2 :: (store (s32));";
  EXPECT_EQ(Sunk(Store, "$x6 ="), "proved");
  EXPECT_EQ(Sunk(Store, "RET"), "unknown: load-order");
  // This one may be volatile.
  EXPECT_EQ(Sunk("STRWui $w2, $x0, 2;", "$x6 ="), "unknown: load-order");
}

TEST(Pairs, ASecondReturnFindsSpillSlotsAsTheyWereLeft) {
  std::string Header = Slots.str() + "\nexposesReturnsTwice: true";
  Original F(
      X86,
      "$ebx = COPY $edi; CALL64pcrel32 @callee, csr_64, implicit $rsp; "
      "$ecx = COPY $ebx; $ebp = COPY $eax; CALL64pcrel32 @callee, csr_64, "
      "implicit $rsp, implicit $ecx; $eax = COPY $ebp; RET 0, $eax",
      Header);
  auto Spilled = [&](unsigned Second) {
    auto Slot = [](unsigned N) {
      return formatv("%stack.{0}, 1, $noreg, 0, $noreg", N).str();
    };
    return F({{"$ebx = COPY $edi", "MOV32mr " + Slot(0) + ", $edi"},
              {"$ecx = COPY $ebx", "$ecx = MOV32rm " + Slot(0)},
              {"$ebp = COPY $eax", "MOV32mr " + Slot(Second) + ", $eax"},
              {"$eax = COPY $ebp", "$eax = MOV32rm " + Slot(Second)}});
  };
  EXPECT_EQ(Spilled(1), "proved");
  EXPECT_EQ(Spilled(0), "unknown: returns-twice");
}

TEST(Pairs, ABigEndianSlotHasItsHighBytesFirst) {
  const MachineChoice BigEndian{.Triple = "aarch64_be-linux-gnu"};
  StringRef Body = "$w0 = COPY $w1; RET_ReallyLR implicit $w0";
  auto Reloaded = [&](const MachineChoice &On, StringRef Offset) {
    return Original(On, Body, Slots)(
        {{"$w0 = COPY $w1",
          ("STRXui $x1, %stack.0, 0; $w0 = LDRWui %stack.0, " + Offset)
              .str()}});
  };
  EXPECT_EQ(Reloaded(BigEndian, "1"), "proved");
  EXPECT_EQ(Reloaded(BigEndian, "0"), "refuted");
  EXPECT_EQ(Reloaded(AArch64, "0"), "proved");
  // Other memory has no bytes in the model.
  EXPECT_NE(Original(BigEndian, "$x0 = LDRXui $x1, 0 :: (load (s64)); "
                                "RET_ReallyLR implicit $w0")(
                {{"$x0 = LDRXui $x1, 0 :: (load (s64))",
                  "$w0 = LDRWui $x1, 0 :: (load (s32))"}}),
            "proved");
}

} // namespace
} // namespace regproof::harness::test
