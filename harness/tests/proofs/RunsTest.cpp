// What running both sides finds by itself, and what it must not call a fault.

#include "execute/Experiment.h"
#include "harness/proof/RunText.h"
#include "harness/tests/proofs/Fixture.h"
#include <gtest/gtest.h>

using namespace llvm;

namespace regproof::harness::test {
namespace {

/// "tested", "differs: ...", "not run: ..." or "open", for \p Body against the
/// same with \p From replaced by \p To. The prover has no part in it.
std::string outcome(const MachineChoice &On, std::string Body, StringRef From,
                    StringRef To, StringRef Header = "",
                    const execute::ExperimentPlan &Plan = {}) {
  auto Load = [&] {
    LoadedModule File = loadMir(On, mirOf(Body, Header));
    return subjectOf(File.machineFunction(File.Functions.front()), true);
  };
  auto Before = Load();
  Body.replace(Body.find(From), From.size(), To);
  auto After = Load();
  Expected<execute::ExperimentResult> Result =
      execute::runBoth({*Before->Code, *Before->Runnable},
                       {*After->Code, *After->Runnable}, Plan);
  if (!Result)
    return "not run: " + toString(Result.takeError());
  if (Result->Difference)
    return "differs: " + describeDifference(*Result, *Before);
  return Result->isTested() ? "tested" : "open";
}

testing::AssertionResult has(StringRef Text, StringRef Part) {
  return testing::AssertionResult(Text.contains(Part)) << Text.str();
}

const std::string Call =
    "CALL64pcrel32 @callee, csr_64, implicit $rsp, implicit $ssp";

TEST(Runs, FollowPointersOnEachTarget) {
  struct Rewrite {
    const MachineChoice &On;
    const char *Body, *From, *Right, *Wrong;
  } const Cases[] = {
      {X86,
       "%0:gr64 = MOV64rm $rdi, 1, $noreg, 8, $noreg; %1:gr32 = MOV32rm %0, 1, "
       "$noreg, 0, $noreg; %2:gr32 = IMUL32rri %1, 2, implicit-def $eflags; "
       "$eax "
       "= COPY %2; RET 0, $eax",
       "IMUL32rri %1, 2", "ADD32rr %1, %1", "ADD32ri %1, 2"},
      {I386,
       "$ecx = MOV32rm $esp, 1, $noreg, 4, $noreg; $eax = IMUL32rmi $ecx, 1, "
       "$noreg, 0, $noreg, 1, implicit-def $eflags; RET 0, $eax",
       "IMUL32rmi $ecx, 1, $noreg, 0, $noreg, 1, implicit-def $eflags",
       "MOV32rm $ecx, 1, $noreg, 0, $noreg",
       "MOV32rm $ecx, 1, $noreg, 4, $noreg"},
      {AArch64,
       "$x1 = LDRXui $x0, 1; $d0 = LDRDui $x1, 0; $d0 = ADDv2i32 $d0, $d0; "
       "RET_ReallyLR implicit $d0",
       "ADDv2i32 $d0, $d0", "SHLv2i32_shift $d0, 1", "SHLv2i32_shift $d0, 2"},
      {ARM,
       "$r1 = LDRi12 $r0, 4, 14, $noreg; $r2 = ADDrr $r2, $r2, 14, $noreg, "
       "$noreg;"
       "STRi12 $r2, $r1, 0, 14, $noreg; BX_RET 14, $noreg",
       "ADDrr $r2, $r2", "MOVsi $r2, 10", "MOVsi $r2, 18"},
      {Thumb2,
       "$r1 = t2LDRi12 $r0, 4, 14, $noreg; $r0 = t2ADDrr $r1, $r1, 14, $noreg, "
       "$noreg; tBL 14, $noreg, @callee, csr_aapcs, implicit-def $lr, implicit "
       "$sp, implicit $r0; tBX_RET 14, $noreg",
       "t2ADDrr $r1, $r1", "t2LSLri $r1, 1", "t2LSLri $r1, 2"},
      {RV64,
       "$x11 = LD $x10, 8; $x10 = ADD $x11, $x11; PseudoCALL "
       "target-flags(riscv-call) @callee, csr_ilp32d_lp64d, implicit-def $x1, "
       "implicit $x10; PseudoRET",
       "ADD $x11, $x11", "SLLI $x11, 1", "SLLI $x11, 2"},
      {RV32,
       "$x11 = LW $x10, 4; $f10_d = FLD $x11, 0; $f10_d = FADD_D $f10_d, "
       "$f11_d, 0; PseudoRET implicit $f10_d",
       "FADD_D $f10_d, $f11_d", "FADD_D $f11_d, $f10_d",
       "FSUB_D $f10_d, $f11_d"}};
  for (const Rewrite &C : Cases) {
    EXPECT_EQ(outcome(C.On, C.Body, C.From, C.Right), "tested") << C.On.Triple;
    EXPECT_TRUE(has(outcome(C.On, C.Body, C.From, C.Wrong), "differs"))
        << C.On.Triple;
  }
}

const std::string RiscvCall = "PseudoCALL target-flags(riscv-call) @callee, "
                              "csr_ilp32f_lp64f, implicit-def $x1";

TEST(Runs, BoxNarrowFloats) {
  std::string Sum =
      "; $f10_f = FADD_S $f10_f, $f10_f, 0; PseudoRET implicit $f10_f";
  // An argument, a result, and what a callee keeps of a register.
  for (const std::string &Start :
       {std::string("liveins: $f10_f"), RiscvCall + ", implicit-def $f10_f",
        "liveins: $f10_f; $f8_f = COPY $f10_f;" + RiscvCall +
            "; $f10_f = COPY $f8_f"})
    for (StringRef Header : {"", "tracksRegLiveness: true"})
      EXPECT_TRUE(has(outcome(RV64, Start + Sum, "FADD_S", "FSUB_S", Header),
                      "differs: "))
          << Start;
}

TEST(Runs, ReachABlockThatStartsWithALabel) {
  std::string Body =
      "bb.0:; BEQ $x10, $x10, %bb.2; bb.1:; $x11 = AUIPC "
      "target-flags(riscv-pcrel-hi) @g, pre-instr-symbol <mcsymbol .Lhigh>;"
      "$x10 = ADDI $x0, 2; bb.2:; $x12 = ADDI $x0, 3; PseudoRET implicit $x10";
  StringRef Rest = "$x0, 2; bb.2:; $x12 = ADDI $x0, 3";
  EXPECT_EQ(outcome(RV64, Body, Rest, "$x0, 4; bb.2:; $x12 = ADDI $x0, 5"),
            "open");
}

TEST(Runs, RefuseWhatTheEmulatorWouldGetWrong) {
  auto With = [](const char *Features, const std::string &Code) {
    return outcome({.Triple = RV64.Triple, .Features = Features},
                   Code + "; $x10 = ADDI $x0, 1; PseudoRET implicit $x10",
                   "$x0, 1;", "$x0, 2;");
  };
  EXPECT_TRUE(has(With("+v", "$x5 = COPY $x6"), "differs"));
  EXPECT_TRUE(has(With("+v", "VS1R_V $v8, $x10"), "not run: it has vector"));
  EXPECT_TRUE(has(With("+zfinx", "$x5 = COPY $x6"), "not run: the emulator"));
  EXPECT_TRUE(has(With("+save-restore", "$x5 = COPY $x6"), "not run: its pro"));
  EXPECT_EQ(outcome({.Triple = RV64.Triple, .Features = "+v"},
                    "$x5 = COPY $x6; PseudoRET implicit $v8", "$x6", "$x7"),
            "open");
}

TEST(Runs, SeeWhatACalleeSees) {
  std::string Local = "stack: [{id: 0, size: 8, alignment: 8}]";
  std::string Escapes =
      "MOV32mi %stack.0, 1, $noreg, 4, $noreg, 7; $rdi = LEA64r "
      "%stack.0, 1, $noreg, 0, $noreg;" +
      Call + ", implicit $rdi; RET 0";
  EXPECT_TRUE(has(outcome(X86, Escapes, ", 7", ", 8", Local),
                  "is 0x7 before and 0x8 after, when it calls @callee"));
  std::string Global = "MOV32mi $rip, 1, $noreg, @g, $noreg, 1;";
  EXPECT_TRUE(has(outcome(X86, Global + Call + "; RET 0", Global + Call + ";",
                          Call + ";" + Global),
                  "the word at @g"));
  EXPECT_TRUE(has(outcome(X86, Call + "; RET 0", Call + ";", ""),
                  "it calls @callee before, and returns after"));
}

TEST(Runs, LetACalleeClobber) {
  std::string Load = "$ebx = MOV32rm $rip, 1, $noreg, @g, $noreg;";
  std::string Return = "$eax = COPY $ebx; RET 0, $eax";
  EXPECT_TRUE(has(outcome(X86, Call + ";" + Load + Return, Call + ";" + Load,
                          Load + Call + ";"),
                  "differs"));
  EXPECT_TRUE(has(outcome(X86, "$ebx = COPY $edi;" + Call + ";" + Return,
                          "$eax = COPY $ebx", "$eax = COPY $edi"),
                  "differs"));
}

TEST(Runs, SeeSavedRegistersFaultsAndHangs) {
  std::string Framed = "frameInfo: {isCalleeSavedInfoValid: true}";
  std::string Saves =
      "PUSH64r $rbx, implicit-def $rsp, implicit $rsp; $ebx = MOV32ri "
      "1; $rbx = POP64r implicit-def $rsp, implicit $rsp; RET64";
  EXPECT_TRUE(has(outcome(X86, Saves, "$rbx = POP64r", "$rcx = POP64r", Framed),
                  "$rbx is"));
  EXPECT_TRUE(
      has(outcome(X86, "RET 0", "RET 0",
                  "$eax = MOV32rm $noreg, 1, $noreg, 16, $noreg; RET 0"),
          "faults at 0x10"));
  EXPECT_TRUE(has(outcome(X86, "bb.0:; bb.1:; RET 0", "RET 0", "JMP_1 %bb.1"),
                  "it returns before, and does not end after"));
}

TEST(Runs, CompareALoopThatDoesNotEnd) {
  std::string Calls =
      "bb.0:; bb.1:; $edi = MOV32ri 1;" + Call + ", implicit $edi; JMP_1 %bb.1";
  EXPECT_EQ(outcome(X86, Calls, "MOV32ri 1", "MOV32ri_alt 1"), "tested");
  EXPECT_TRUE(has(outcome(X86, Calls, "MOV32ri 1", "MOV32ri 2"), "differs"));
  std::string Stores =
      "bb.0:; bb.1:; MOV32mi $rdi, 1, $noreg, 0, $noreg, 1; JMP_1 %bb.1";
  EXPECT_TRUE(has(outcome(X86, Stores, "$noreg, 1;", "$noreg, 2;"), "differs"));
  // Nearly every tick finds the first value on one side, and the second on the
  // other.
  std::string Slow = "$xmm0 = SQRTPDr $xmm0, implicit $mxcsr; MFENCE;";
  std::string Second = "MOV32mi $rdi, 1, $noreg, 0, $noreg, 2;";
  EXPECT_FALSE(
      has(outcome(X86,
                  "bb.0:; bb.1:; MOV32mi $rdi, 1, $noreg, 0, $noreg, 1;" +
                      Slow + Second + "JMP_1 %bb.1",
                  Slow + Second, Second + Slow),
          "differs"));
}

TEST(Runs, SayWhenTheChangeWasNotReached) {
  std::string Body =
      "bb.0:; $eax = MOV32ri 1; CMP32rr $edi, $edi, implicit-def $eflags;"
      "JCC_1 %bb.2, 4, implicit $eflags; bb.1:; $eax = MOV32ri 2;"
      "bb.2:; RET 0, $eax";
  EXPECT_EQ(outcome(X86, Body, "MOV32ri 2", "MOV32ri 3"), "open");
}

TEST(Runs, SteerThroughAChainOfMagicNumbers) {
  std::string Body = "bb.0:; $eax = MOV32ri 1;";
  for (unsigned Field : seq(6))
    Body += formatv("$ecx = MOV32rm $rdi, 1, $noreg, {0}, $noreg :: (load "
                    "(s32)); CMP32ri $ecx, {1}, implicit-def $eflags; JCC_1 "
                    "%bb.7, 5, implicit $eflags; bb.{2}:;",
                    400 * Field, 77'000 + 13 * Field, Field + 1);
  Body += "$eax = MOV32ri 2; bb.7:; RET 0, $eax";
  EXPECT_TRUE(has(outcome(X86, Body, "MOV32ri 2;", "MOV32ri 3;"),
                  "$eax is 0x2 before and 0x3 after"));
}

TEST(Runs, MakeAccessesOverlapUnlessThatBreaksAPromise) {
  std::string Load = "$eax = MOV32rm $rdi, 1, $noreg, 520, $noreg :: (load "
                     "(s32) from @g);";
  auto Exchanged = [&](StringRef Address, execute::AliasQuery MayAlias) {
    std::string Store = formatv(
        "MOV32mr {0}, $noreg, $edx :: (store (s32) into @g + 4);", Address);
    return outcome(X86, Load + Store + "RET 0, $eax", Load + Store,
                   Store + Load, "",
                   {.MayAlias = MayAlias, .IsThorough = true});
  };
  auto Never = [](oracle::InstrId, oracle::InstrId) { return false; };
  EXPECT_TRUE(has(Exchanged("$rsi, 1, $noreg, 12", execute::anythingMayAlias),
                  "differs"));
  EXPECT_EQ(Exchanged("$rsi, 1, $noreg, 12", Never), "tested");
  // An index of 0 is common, and makes them overlap.
  EXPECT_TRUE(has(Exchanged("$rdi, 4, $rsi, 520", execute::anythingMayAlias),
                  "differs"));
  EXPECT_EQ(Exchanged("$rdi, 4, $rsi, 520", Never), "open");
}

TEST(Runs, AimNoPointerAtTheFrame) {
  std::string Store =
      "MOV32mi $rsp, 1, $noreg, -8200, $noreg, 7 :: (store (s32) "
      "into @g + 4);";
  std::string Load =
      "$eax = MOV32rm $rdi, 1, $noreg, 0, $noreg :: (load (s32) from @g);";
  EXPECT_EQ(
      outcome(X86, Store + Load + "RET 0, $eax", Store + Load, Load + Store, "",
              {.MayAlias = execute::anythingMayAlias, .IsThorough = true}),
      "tested");
}

TEST(Runs, NeverBlameUndefinedBits) {
  std::string Live = "tracksRegLiveness: true";
  struct HarmlessEdit {
    const char *Body, *From, *To;
  } const Cases[] = {
      {"$eax = MOV32ri 1; $eax = IMPLICIT_DEF; RET 0, $eax", "MOV32ri 1",
       "MOV32ri 2"},
      {"$ecx = MOV32ri 1; $eax = MOV32rr undef $ecx; RET 0, $eax", "MOV32ri 1",
       "MOV32ri 2"},
      {"%0:gr32 = IMPLICIT_DEF; $eax = COPY %0; RET 0, $eax", "IMPLICIT_DEF",
       "MOV32ri 5"},
      {"undef %0.sub_8bit:gr32 = MOV8ri 1; $eax = COPY %0; RET 0, $eax",
       "undef %0.sub_8bit:gr32 = MOV8ri 1", "%0:gr32 = MOV32ri 257"},
      {"undef %0.sub_32bit:gr64 = MOV32ri 1; $rax = COPY %0; RET 0, $rax",
       "undef %0.sub_32bit:gr64 = MOV32ri 1", "%0:gr64 = MOV64ri 4294967297"},
      {"$eax = MOV32rm %stack.0, 1, $noreg, 0, $noreg; RET 0, $eax",
       "MOV32rm %stack.0, 1, $noreg, 0, $noreg", "MOV32ri 0"},
      // A load through an undefined address may fault in BEFORE too.
      {"$rcx = LEA64r %stack.0, 1, $noreg, 0, $noreg; $eax = MOV32rm undef "
       "$rcx, 1, "
       "$noreg, 0, $noreg; RET 0",
       "undef $rcx", "$noreg"}};
  for (const HarmlessEdit &C : Cases)
    EXPECT_FALSE(
        has(outcome(X86, C.Body, C.From, C.To,
                    Live + "\nstack: [{id: 0, size: 4, alignment: 4}]"),
            "differs"))
        << C.Body;
}

TEST(Runs, KeepAnUndefinedInputTiedToItsResult) {
  EXPECT_EQ(outcome(AArch64,
                    "liveins: $x0, $q0; %1:fpr128 = IMPLICIT_DEF; %0:fpr128 = "
                    "LD1i8 %1, 0, $x0; %2:fpr128 = DUPv16i8lane %0, 0; $q0 = "
                    "ADDv4i32 $q0, %2; RET_ReallyLR implicit $q0",
                    "%1:fpr128 = IMPLICIT_DEF; %0:fpr128 = LD1i8 %1",
                    "%0:fpr128 = LD1i8 undef %0", "tracksRegLiveness: true"),
            "tested");
}

TEST(Runs, AllowWhatArmLeavesToLaterPasses) {
  std::string Live = "tracksRegLiveness: true";
  std::string Loads = "$r1 = LDRi12 $r0, 0, 14, $noreg :: (load (s32)); $r3 = "
                      "LDRi12 $r0, 4, 14, $noreg :: (load (s32))";
  std::string Body = "liveins: $r0;" + Loads +
                     "; $r0 = SUBrr $r1, $r3, 14, $noreg, $noreg; BX_RET 14, "
                     "$noreg, implicit $r0";
  auto Paired = [&](StringRef Pair) {
    return outcome(ARM, Body, Loads,
                   (Pair + " = LDRD $r0, $noreg, 0, 14, $noreg :: (load "
                           "(s32)), (load (s32))")
                       .str(),
                   Live);
  };
  EXPECT_FALSE(has(Paired("$r1, $r3"), "differs"));
  EXPECT_TRUE(has(Paired("$r3, $r1"), "differs"));
  // The pointer breaks its promise. The loads are split before, and fault
  // after.
  EXPECT_EQ(outcome(ARM,
                    "liveins: $r0; $r0 = ORRri $r0, 2, 14, $noreg, $noreg; "
                    "$r3, $r1 = LDRD $r0, $noreg, 0, 14, "
                    "$noreg :: (load (s32)), (load (s32)); BX_RET 14, $noreg",
                    "$r3, $r1", "$r2, $r3", Live),
            "open");
  // A return through the stack leaves anything in the link register.
  EXPECT_EQ(outcome(ARM, "liveins: $lr; BX_RET 14, $noreg", "BX_RET",
                    "$r1 = MOVr $lr, 14, $noreg, $noreg; $lr = MOVi 0, 14, "
                    "$noreg, $noreg; BX $r1; BX_RET",
                    Live + "\nframeInfo: {isCalleeSavedInfoValid: true}"),
            "tested");
}

TEST(Runs, AllowWhatFlagsAndPromisesAllow) {
  std::string Sum =
      "$s3 = reassoc FADDSrr $s0, $s1, implicit $fpcr; $s0 = reassoc "
      "FSUBSrr $s3, $s1, implicit $fpcr; RET_ReallyLR implicit $s0";
  EXPECT_TRUE(
      has(outcome(AArch64, Sum,
                  "$s0 = reassoc FSUBSrr $s3, $s1, implicit $fpcr;", ""),
          "allowed to round"));
  EXPECT_FALSE(has(
      outcome(X86, "RET 0", "RET 0",
              "$eax = MOV32rm $rdi, 1, $noreg, 0, $noreg :: (dereferenceable "
              "load (s32)); RET 0"),
      "differs"));
}

} // namespace
} // namespace regproof::harness::test
