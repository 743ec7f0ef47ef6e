// What a function does beside computing values: unwinding, its frame, and what
// it tells later passes. None of it may change unseen.

#include "harness/tests/proofs/Original.h"
#include <gtest/gtest.h>

using namespace llvm;

namespace regproof::harness::test {
namespace {

constexpr StringRef Invoke =
    "bb.0:; successors: %bb.1, %bb.2; $ebx = COPY $edi; EH_LABEL <mcsymbol a>;"
    "CALL64pcrel32 @callee, csr_64, implicit $rsp, implicit $ssp, implicit-def "
    "$ecx;"
    "EH_LABEL <mcsymbol b>; JMP_1 %bb.1; bb.1:; RET 0;"
    "bb.2 (landing-pad):; EH_LABEL <mcsymbol c>; $eax = COPY $ebx; RET 0, $eax";

TEST(Unmodelled, TheUnwinderEntersAPadAtItsLabel) {
  Original F(X86, Invoke);
  EXPECT_EQ(F({{"$eax = COPY $ebx", "$esi = COPY $ebx; $eax = COPY $esi"}}),
            "proved");
  EXPECT_EQ(F({{"EH_LABEL <mcsymbol c>; $eax = COPY $ebx",
                "$eax = COPY $ebx; EH_LABEL <mcsymbol c>"}}),
            "refuted");
}

TEST(Unmodelled, ACallThatThrowsHasNoResult) {
  Original F(X86, Invoke);
  EXPECT_EQ(F({{"COPY $ebx", "COPY $ecx"}}), "refuted");
  std::string Reads = Invoke.str();
  Reads.replace(Reads.find("COPY $ebx"), 9, "COPY $ecx");
  EXPECT_EQ(Original(X86, Reads)({{"COPY $ecx", "COPY $ebx"}}), "proved");
}

TEST(Unmodelled, ACatchReturnGoesOnWithNoRegister) {
  Original F(
      X86,
      "bb.0:; successors: %bb.1, %bb.2; %0:gr32 = COPY $edi;"
      "CALL64pcrel32 @callee, csr_64, implicit $rsp, implicit $ssp; JMP_1 "
      "%bb.1;"
      "bb.1:; RET 0; bb.2 (landing-pad, ehfunclet-entry):; successors: %bb.3;"
      "CATCHRET %bb.3, %bb.0; bb.3:; $eax = COPY %0; RET 0, $eax");
  EXPECT_EQ(F({}), "proved");
  EXPECT_EQ(F({{"$eax = COPY %0", "$eax = MOV32ri 1"}}), "refuted");
  EXPECT_EQ(F({{"CATCHRET", "$ebx = COPY %0; CATCHRET"},
               {"$eax = COPY %0", "$eax = COPY $ebx"}}),
            "refuted");
}

TEST(Unmodelled, ABlockThatNothingIsKnownToEnter) {
  Original F(X86, "bb.0:; RET 0; bb.1 (machine-block-address-taken):; $eax = "
                  "MOV32ri 1; RET 0, $eax");
  EXPECT_EQ(F({{"32ri 1", "32ri 2"}}), "unknown: unreached-block");
  Original Dead(X86, "bb.0:; RET 0; bb.1:; $eax = MOV32ri 1; RET 0, $eax");
  EXPECT_EQ(Dead({{"32ri 1", "32ri 2"}}), "proved");
}

TEST(Unmodelled, NoAccessPassesAWriteOfTheStackPointer) {
  StringRef Store = "STRXui $x0, $x1, 0;";
  Original F(AArch64,
             "$x1 = SUBXri $sp, 16, 0; $sp = COPY $x1; STRXui $x0, $x1, 0;"
             "$sp = ADDXri $x1, 16, 0; RET_ReallyLR");
  EXPECT_EQ(F({{"STRXui $x0, $x1", "STRXui $x0, $sp"}}), "proved");
  EXPECT_EQ(F({{Store, ""}, {"$sp = COPY", (Store + "$sp = COPY").str()}}),
            "unknown: event-order");
  EXPECT_EQ(F({{"$sp = COPY $x1;", ""}}), "unknown: event-lost");
}

TEST(Unmodelled, ASlotIsLostOnceTheStackPointerIsOverwritten) {
  Original F(AArch64,
             "STRXui $x0, %stack.0, 0; $x2 = LDRXui %stack.0, 0; $sp = COPY "
             "$x1; BR $x2",
             Slots);
  EXPECT_EQ(F({}), "proved");
  EXPECT_EQ(F({{"BR", "$x2 = LDRXui %stack.0, 0; BR"}}),
            "unknown: frame-moved");
}

TEST(Unmodelled, ACalleeMayChangeAReservedRegister) {
  MachineChoice Fixed{.Triple = AArch64.Triple, .Features = "+reserve-x18"};
  Original F(Fixed, "$x19 = COPY $x18; BL @callee, csr_aarch64_aapcs, "
                    "implicit-def $lr, implicit $sp;"
                    "$x0 = COPY $x19; RET_ReallyLR implicit $x0");
  EXPECT_EQ(F({{"COPY $x19", "COPY $x18"}}), "refuted");
}

TEST(Unmodelled, CallFrameInformationKeepsItsPlaceAndContent) {
  StringRef Note = "CFI_INSTRUCTION def_cfa_offset 16;";
  Original F(X86, "PUSH64r $rax, implicit-def $rsp, implicit $rsp;"
                  "CFI_INSTRUCTION def_cfa_offset 16; TRAP");
  EXPECT_EQ(F({}), "proved");
  EXPECT_EQ(F({{Note, ""}}), "refuted");
  EXPECT_EQ(F({{"offset 16", "offset 24"}}), "unknown: event-changed");
  EXPECT_NE(F({{Note, ""}, {"PUSH", (Note + "PUSH").str()}}), "proved");
}

TEST(Unmodelled, MarkersKeepTheirPlace) {
  Original F(
      X86,
      "LIFETIME_START %stack.0; MOV32mi %stack.0, 1, $noreg, 0, $noreg, 1;"
      "$eax = MOV32ri 1; RET 0, $eax",
      "stack: [{id: 0, size: 4}]");
  EXPECT_EQ(F({}), "proved");
  EXPECT_NE(F({{"LIFETIME_START %stack.0;", ""},
               {"RET", "LIFETIME_START %stack.0; RET"}}),
            "proved");
  EXPECT_EQ(F({{"32ri 1", "32ri 1, post-instr-symbol <mcsymbol x>"}}),
            "unknown: own-address");
  EXPECT_EQ(F({{"LIFETIME_START %stack.0;", ""}, {"32ri 1", "32ri 2"}}),
            "refuted");
}

TEST(Unmodelled, AMemoryOperandMaySayLessButNotMore) {
  Original F(
      AArch64,
      "$w0 = LDRWui $x0, 0 :: (load acquire (s32) from %ir.p + 4);"
      "STRWui $w0, $x1, 0 :: (store (s32) into %ir.q, align 2); RET_ReallyLR");
  EXPECT_EQ(F({{" into %ir.q", ""}}), "proved");
  EXPECT_EQ(F({{"align 2", "align 1"}}), "proved");
  for (auto [From, To] : {std::pair("align 2", "align 4"),
                          {"%ir.p + 4", "%ir.p + 8"},
                          {"acquire", "monotonic"},
                          {"(store", "(non-temporal store"},
                          {"align 2", "align 2, addrspace 1"},
                          {"%ir.q", "%ir.p"}})
    EXPECT_EQ(F({{From, To}}), "unknown: memory-operand") << To;
}

TEST(Unmodelled, AnUnusedLoadMayStayButNotAppear) {
  StringRef Load = "$w1 = LDRWui $x0, 0 :: (load (s32));";
  Original F(AArch64,
             "CBZX $x0, %bb.2; bb.1:; $w1 = LDRWui $x0, 0 :: (load (s32));"
             "bb.2:; RET_ReallyLR");
  EXPECT_EQ(F({{"$w1", "$w2"}}), "proved");
  EXPECT_EQ(F({{Load, ""}}), "proved");
  EXPECT_EQ(F({{"CBZX", (Load + "CBZX").str()}}), "unknown: may-fault");
  EXPECT_EQ(F({{"LDRWui $x0", "LDRWui undef $x0"}}), "refuted");
  EXPECT_EQ(F({{"$x0, 0", "$x0, 1"}}), "unknown: may-fault");
}

TEST(Unmodelled, AMaskedInstructionDoesNotCommute) {
  auto Commuted = [](StringRef Predicate) {
    std::string Body =
        ("%0:mqpr = COPY $q0; %1:mqpr = COPY $q1; %2:mqpr = MVE_VMAXNMAf32 %0, "
         "%1, " +
         Predicate +
         ", $noreg; $q0 = COPY %2; tBX_RET 14, $noreg, implicit $q0")
            .str();
    return Original(MVE, Body)({{"%0, %1", "%1, %0"}});
  };
  EXPECT_EQ(Commuted("0, $noreg"), "proved");
  EXPECT_EQ(Commuted("1, $vpr"), "refuted");
}

TEST(Unmodelled, GenericCodeHasNoModel) {
  Original F(AArch64,
             "%0:_(s32) = COPY $w0; %1:_(s32) = G_ADD %0, %0; $w0 = COPY %1;"
             "RET_ReallyLR implicit $w0");
  EXPECT_EQ(F({{"G_ADD", "G_SUB"}}), "unknown: generic-code");
}

} // namespace
} // namespace regproof::harness::test
