// Changes that keep the model's behaviour and are wrong all the same, each
// beside one that is right.

#include "harness/tests/proofs/Fixture.h"
#include "targets/Description.h"
#include <gtest/gtest.h>

using namespace llvm;

namespace regproof::harness::test {
namespace {

/// A file, whose variants may differ in their frames and attributes too.
class Unedited {
public:
  using Replacements = std::initializer_list<std::pair<StringRef, StringRef>>;

  Unedited(MachineChoice On, StringRef Body, StringRef Header = "",
           StringRef Attributes = "")
      : On(std::move(On)), Text(mirOf(Body, Header)) {
    Text.insert(Text.find("{ ret void }"), Attributes.str() + " ");
  }

  /// `proved`, or `error: ` or `unknown: ` and the rule. Replaces each
  /// occurrence.
  std::string operator()(Replacements Changes) const {
    std::string Changed = Text;
    for (auto [From, To] : Changes) {
      EXPECT_NE(Changed.find(From), std::string::npos) << From.str();
      SmallVector<StringRef> Pieces;
      StringRef(Changed).split(Pieces, From);
      Changed = join(Pieces, join(split(To, "; "), "\n    "));
    }
    LoadedModule Old = loadMir(On, Text), New = loadMir(On, Changed);
    ProofResult Result =
        prove(*subjectOf(Old.machineFunction(Old.Functions.front())),
              *subjectOf(New.machineFunction(New.Functions.front())), {});
    if (Result.Verdict == ProofResult::Proved)
      return "proved";
    return (Result.Verdict == ProofResult::Refuted ? "error: " : "unknown: ") +
           Result.Rule;
  }

private:
  MachineChoice On;
  std::string Text;
};

MachineChoice with(MachineChoice On, StringRef Features) {
  On.Features = Features;
  return On;
}

constexpr StringRef TwoSlots =
    "stack: [{id: 0, type: spill-slot, size: 16, alignment: 16}, {id: 1, type: "
    "spill-slot, size: 4, alignment: 4}]";

TEST(Legality, Patterns) {
  EXPECT_TRUE(targets::matches("VMOVAPSZ128rr", "KMOV* V*Z1[0-2]?r[rm]"));
  EXPECT_FALSE(targets::matches("VMOVAPSZ128rrk", "V*Z128rr"));
  EXPECT_FALSE(targets::matches("VMOVAPSZ128rr", "V* !*rr"));
  EXPECT_FALSE(targets::matches("R4", "R[0-35]"));
}

TEST(Legality, FeaturesOfOpcodes) {
  StringRef Copy = "$xmm0 = COPY $xmm16; RET 0, $xmm0";
  EXPECT_EQ(Unedited(with(X86, "+avx512f"), Copy)({{"COPY", "VMOVAPSZ128rr"}}),
            "error: missing-feature");
  EXPECT_EQ(Unedited(with(X86, "+avx512vl"), Copy)({{"COPY", "VMOVAPSZ128rr"}}),
            "proved");

  Unedited Thumb(MVE, "$q0 = COPY $q1; tBX_RET 14, $noreg, implicit $q0");
  EXPECT_EQ(Thumb({{"COPY $q1", "VORRq $q1, $q1, 14, $noreg"}}),
            "error: missing-feature");
  EXPECT_EQ(
      Thumb({{"COPY $q1", "MVE_VORR $q1, $q1, 0, $noreg, $noreg, undef $q0"}}),
      "proved");

  Unedited Mode(Thumb2, "$r0 = COPY $r1; tBX_RET 14, $noreg, implicit $r0");
  EXPECT_EQ(Mode({{"COPY $r1", "MOVr $r1, 14, $noreg, $noreg"}}),
            "error: missing-feature");
  EXPECT_EQ(Mode({{"COPY $r1", "tMOVr $r1, 14, $noreg"}}), "proved");
}

TEST(Legality, AFeatureThatWasMissingAlready) {
  Unedited F(X86, "$xmm1 = VMOVAPSrr $xmm2; $xmm0 = COPY $xmm1; RET 0, $xmm0");
  EXPECT_EQ(F({{"COPY", "VMOVAPDrr"}}), "proved");
}

TEST(Legality, FeaturesOfRegisters) {
  StringRef Body = "$d1 = VMOVD $d2, 14, $noreg; $d0 = VMOVD $d1, 14, $noreg; "
                   "BX_RET 14, $noreg, implicit $d0";
  EXPECT_EQ(Unedited(with(ARM, "-d32"), Body)({{"$d1", "$d17"}}).substr(0, 6),
            "error:");
  EXPECT_EQ(Unedited(ARM, Body)({{"$d1", "$d17"}}), "proved");
}

TEST(Legality, AnOpcodeOfUnknownNeeds) {
  Unedited F(X86, "$eax = COPY $edi; RET 0, $eax");
  EXPECT_EQ(
      F({{"RET 0, $eax", "RET 0, $eax; bb.1:; $xmm1 = AESIMCrr undef $xmm1"}}),
      "unknown: new-opcode");
}

TEST(Legality, StreamingMode) {
  MachineChoice On = with(AArch64, "+sme");
  StringRef Body = "$q0 = COPY $q1; RET_ReallyLR implicit $q0";
  Unedited::Replacements Neon = {{"COPY $q1", "ORRv16i8 $q1, $q1"}};
  Unedited::Replacements Scalable = {
      {"$q0 = COPY $q1", "$z0 = ORR_ZZZ $z1, $z1"}};
  Unedited Plain(On, Body),
      Streaming(On, Body, "", "\"aarch64_pstate_sm_enabled\"");
  EXPECT_EQ(Plain(Neon), "proved");
  EXPECT_EQ(Plain(Scalable), "error: missing-feature");
  EXPECT_EQ(Streaming(Neon), "error: missing-feature");
  EXPECT_EQ(Streaming(Scalable), "proved");

  Unedited Switching(
      On, formatv("MSRpstatesvcrImm1 1, 1, {0}; $q0 = COPY $q1; "
                  "MSRpstatesvcrImm1 1, 0, {0}; RET_ReallyLR implicit $q0",
                  "implicit-def $nzcv, implicit-def $vg, implicit $vg")
              .str());
  EXPECT_EQ(Switching(Neon), "error: streaming-mode");
}

TEST(Legality, Classes) {
  Unedited F(
      AArch64,
      "$x1 = COPY $sp; $x0 = ADDXrs $x1, $x2, 0; RET_ReallyLR implicit $x0");
  EXPECT_EQ(F({{"ADDXrs $x1", "ADDXrs $sp"}}), "unknown: operand-class");

  LoadedModule Probe = loadMir(X86, mirOf("%0:gr32_abcd = IMPLICIT_DEF"));
  InlineAsm::Flag Input(InlineAsm::Kind::RegUse, 1);
  Input.setRegClass(Probe.machineFunction(Probe.Functions.front())
                        .getRegInfo()
                        .getRegClass(Register::index2VirtReg(0))
                        ->getID());
  Unedited Assembly(
      X86,
      formatv("%0:gr32_abcd = COPY $edi; INLINEASM &\"\", 1, {0}, %0; RET 0",
              uint32_t(Input))
          .str());
  EXPECT_EQ(Assembly({{"%0:gr32_abcd", "$esi"}, {"%0", "renamable $esi"}}),
            "error: asm-constraint");
  EXPECT_EQ(Assembly({{"%0:gr32_abcd", "$ecx"}, {"%0", "renamable $ecx"}}),
            "proved");
}

TEST(Legality, SharedRegistersWhoseBitsDoNotMatter) {
  Unedited Store(AArch64, "early-clobber $w0 = STXRW undef $w2, $x1 :: "
                          "(volatile store (s32)); RET_ReallyLR implicit $w0");
  EXPECT_EQ(Store({{"$w2", "$w0"}}), "error: early-clobber");
  EXPECT_EQ(Store({{"early-clobber ", ""}, {"$w2", "$w0"}}),
            "error: early-clobber");
  EXPECT_EQ(Store({{"$w2", "$w3"}}), "proved");

  Unedited Pair(AArch64, "dead $x2, dead $x3 = LDPXi $x1, 0 :: (volatile load "
                         "(s128)); RET_ReallyLR");
  EXPECT_EQ(Pair({{"$x3", "$x2"}}), "error: overlapping-results");
  EXPECT_EQ(Pair({{"$x3", "$x4"}}), "proved");

  Unedited Tied(X86, "dead $eax = NOT32r undef $eax; RET 0");
  EXPECT_EQ(Tied({{"undef $eax", "undef $ecx"}}), "error: tied-operands");
  EXPECT_EQ(Tied({{"$eax", "$ecx"}}), "proved");
}

TEST(Legality, Immediates) {
  Unedited Add(AArch64, "$x0 = ADDXri $x1, 8, 0; RET_ReallyLR implicit $x0");
  EXPECT_EQ(Add({{"8, 0", "1, 3"}}), "error: bad-immediate");
  Unedited Move(AArch64, "$w0 = MOVi32imm 65536; RET_ReallyLR implicit $w0");
  EXPECT_EQ(Move({{"MOVi32imm 65536", "MOVZWi 256, 8"}}),
            "error: bad-immediate");
  EXPECT_EQ(Move({{"MOVi32imm 65536", "MOVZWi 1, 16"}}), "proved");
  Unedited Rotated(ARM, "$r0 = MOVi32imm 257; BX_RET 14, $noreg, implicit $r0");
  EXPECT_EQ(Rotated({{"MOVi32imm 257", "MOVi 257, 14, $noreg, $noreg"}}),
            "error: bad-immediate");
  EXPECT_EQ(Rotated({{"MOVi32imm 257", "MOVi16 257, 14, $noreg"}}), "proved");
  Unedited Scaled(X86, "$rax = LEA64r $rdi, 8, $rsi, 0, $noreg; RET 0, $rax");
  EXPECT_EQ(Scaled({{", 8,", ", 16,"}}), "error: bad-address");
}

TEST(Legality, HighBytes) {
  Unedited F(X86, "$cl = MOV8rr_NOREX $ah; $r8d = MOVZX32rr8 $cl; $eax = "
                  "MOV32rr $r8d; RET 0, $eax");
  EXPECT_EQ(F({{"rr8 $cl", "rr8 $ah"}}), "error: high-byte-with-rex");
  EXPECT_EQ(F({{"$cl", "$sil"}}), "error: high-byte-with-rex");
  EXPECT_EQ(F({{"rr8 $cl", "rr8 $ah"}, {"$r8d", "$edx"}}), "proved");
  Unedited Wide(X86, "$cl = COPY $ah; $rax = MOVSX64rr8 $cl; RET 0, $rax");
  EXPECT_EQ(Wide({{"rr8 $cl", "rr8 $ah"}}), "error: high-byte-with-rex");
}

TEST(Legality, PairsThatLLVMMendsLate) {
  StringRef Body =
      "$r2, $r3 = LDRD $r0, $noreg, 0, 14, $noreg :: (volatile load (s64)); "
      "$r0 = COPY $r3; BX_RET 14, $noreg, implicit $r0";
  EXPECT_EQ(Unedited(ARM, Body)({{"$r3", "$r1"}}), "unknown: register-pair");
  EXPECT_EQ(Unedited(ARM, Body, "", "noinline optnone")({{"$r3", "$r1"}}),
            "error: register-pair");
  Unedited Open(ARM,
                "%0:gpr, %1:gpr = LDRD $r0, $noreg, 0, 14, $noreg :: (volatile "
                "load (s64)); $r0 = COPY %1; BX_RET 14, $noreg, implicit $r0");
  EXPECT_EQ(Open({{"%0:gpr, %1:gpr", "$r3, $r1"}, {"%1", "$r1"}}), "proved");
}

TEST(Legality, NarrowLists) {
  Unedited F(Thumb2, "$r4 = COPY $r2; $r0 = tSTMIA_UPD $r0, 14, $noreg, $r1, "
                     "$r4; tBX_RET 14, $noreg");
  EXPECT_EQ(F({{"$r4", "$r8"}}), "error: misencoded");
  EXPECT_EQ(F({{"$r4", "$r5"}}), "proved");
}

TEST(Legality, CodeThatWasMisencodedAlready) {
  Unedited F(ARM, "STMIA $r0, 14, $noreg, $r2, $r1; $r0 = COPY $r3; BX_RET 14, "
                  "$noreg, implicit $r0");
  EXPECT_EQ(F({{"COPY $r3", "COPY $r2"}}), "unknown: misencoded");
}

TEST(Legality, HowASymbolIsAddressed) {
  Unedited Relative(X86,
                    "$rax = LEA64r $rip, 1, $noreg, @g, $noreg; RET 0, $rax");
  EXPECT_EQ(Relative({{"$rip", "$noreg"}}), "error: absolute-address");
  EXPECT_EQ(Relative({{"RET",
                       "dead $rcx = LEA64r $rip, 1, $noreg, @g, $noreg; RET"}}),
            "proved");
  Unedited Far(X86, "$rax = MOV64ri @g; RET 0, $rax");
  EXPECT_EQ(Far({{"MOV64ri", "MOV64ri32"}}), "error: absolute-address");
  EXPECT_EQ(Far({{"MOV64ri @g", "LEA64r $rip, 1, $noreg, @g, $noreg"}}),
            "unknown: symbol-form");
  Unedited Whole(ARM, "$r0 = MOVi32imm @g; BX_RET 14, $noreg, implicit $r0");
  EXPECT_EQ(Whole({{"MOVi32imm @g", "MOVi @g, 14, $noreg, $noreg"}}),
            "unknown: symbol-form");
}

TEST(Legality, SpillSlots) {
  Unedited Narrow({.Triple = "thumbv6m-none-eabi"},
                  "tSTRHi $r0, $r1, 0, 14, $noreg; tBX_RET 14, $noreg",
                  TwoSlots);
  std::pair<StringRef, StringRef> Spill = {
      "tSTRH", "tSTRspi $r0, %stack.1, 0, 14, $noreg; $r0 = tLDRspi %stack.1, "
               "0, 14, $noreg; tSTRH"};
  EXPECT_EQ(Narrow({Spill}), "proved");
  EXPECT_EQ(Narrow({Spill, {"size: 4", "size: 2"}}),
            "error: spill-slot-overrun");

  Unedited Vector(ARM,
                  "VST1q64 %stack.0, 16, $q0, 14, $noreg; $q0 = VLD1q64 "
                  "%stack.0, 16, 14, $noreg; BX_RET 14, $noreg, implicit $q0",
                  TwoSlots);
  EXPECT_EQ(Vector({{"alignment: 16", "alignment: 8"}}),
            "error: spill-slot-misaligned");
  EXPECT_EQ(Vector({{"alignment: 16", "alignment: 32"}}), "proved");

  Unedited Scalable(with(AArch64, "+sve"),
                    "STR_PXI $p0, %stack.0, 0; $p0 = LDR_PXI %stack.0, 0; "
                    "RET_ReallyLR implicit $p0",
                    "stack: [{id: 0, type: spill-slot, size: 2, alignment: 2, "
                    "stack-id: scalable-vector}]");
  EXPECT_EQ(Scalable({{"scalable-vector", "default"}}),
            "error: spill-slot-kind");
}

TEST(Legality, MemoryOperands) {
  Unedited F(X86,
             "MOV32mr %stack.1, 1, $noreg, 0, $noreg, $edi :: (store (s32) "
             "into %stack.1);"
             "$eax = MOV32rm %stack.1, 1, $noreg, 0, $noreg :: (load (s32) "
             "from %stack.1);"
             "MOV32mr $rsi, 1, $noreg, 0, $noreg, $eax :: (store (s32) into "
             "%ir.p); RET 0",
             TwoSlots);
  EXPECT_EQ(F({{"%stack.1", "%stack.0"}}), "proved");
  EXPECT_EQ(F({{"%stack.1,", "%stack.0,"}}), "error: untrue-memory-operand");
  EXPECT_EQ(F({{"(s32) from", "(s8) from"}}), "error: untrue-memory-operand");
  EXPECT_EQ(F({{"(s32) into %ir", "(s8) into %ir"}}),
            "error: untrue-memory-operand");
  EXPECT_EQ(F({{"%ir.p", "%ir.q"}}), "unknown: memory-operand");
}

TEST(Legality, MemoryOperandsOfObjects) {
  Unedited F(AArch64,
             "STRWui $w0, %stack.0, 0 :: (store (s32) into %stack.0); STRWui "
             "$w1, %stack.1, 0 :: (store (s32) into %stack.1); RET_ReallyLR",
             "stack: [{id: 0, size: 4}, {id: 1, size: 4}]");
  EXPECT_EQ(F({{"into %stack.1", "into %stack.0"}}),
            "error: untrue-memory-operand");
  EXPECT_EQ(F({{"STRWui", "STURWi"}}), "proved");
}

TEST(Legality, AnArgumentThatIsFoldedIntoAPush) {
  Unedited F(I386,
             "%0:gr32 = MOV32rm %fixed-stack.0, 1, $noreg, 0, $noreg :: (load "
             "(s32) from %fixed-stack.0);"
             "PUSH32r %0, implicit-def $esp, implicit $esp :: (store (s32) "
             "into stack); RET 0",
             "fixedStack: [{id: 0, size: 4, alignment: 4, isImmutable: true}]");
  EXPECT_EQ(
      F({{"PUSH32r %0", "PUSH32rmm %fixed-stack.0, 1, $noreg, 0, $noreg"},
         {"into stack)", "into stack), (load (s32) from %fixed-stack.0)"}}),
      "proved");
}

TEST(Legality, JumpTables) {
  Unedited F(X86,
             "bb.0:; successors: %bb.1; JMP64m $noreg, 8, $rdi, %jump-table.0, "
             "$noreg; bb.1:; RET 0",
             "jumpTable: {kind: block-address, entries: [{id: 0, blocks: "
             "['%bb.1']}]}");
  EXPECT_EQ(F({{"block-address", "label-difference32"}}),
            "unknown: function-changed");
  EXPECT_EQ(F({{"RET 0", "$eax = COPY $esi; RET 0"}}), "proved");
}

TEST(Legality, WhatMayNotBeDuplicated) {
  Unedited F(I386, "$eax = MOVPC32r 0, implicit $esp, implicit $ssp; $edx = "
                   "COPY $eax; RET 0, $eax, $edx");
  EXPECT_EQ(F({{"COPY $eax", "MOVPC32r 0, implicit $esp, implicit $ssp"}}),
            "error: not-duplicable");
  EXPECT_EQ(F({{"COPY", "MOV32rr"}}), "proved");
}

TEST(Legality, ExclusiveAccesses) {
  Unedited F(
      AArch64,
      "bb.0:; successors: %bb.1; $w1 = LDAXRW $x0 :: (volatile load (s32));"
      "bb.1:; $w2 = ADDWri $w1, 1, 0; early-clobber $w3 = STLXRW $w2, $x0 :: "
      "(volatile store (s32)); RET_ReallyLR",
      TwoSlots);
  EXPECT_EQ(F({{"$w2 =", "STRWui $w1, %stack.1, 0; $w2 ="}}),
            "error: between-exclusives");
  EXPECT_EQ(F({{"RET_", "STRWui $w1, %stack.1, 0; RET_"}}), "proved");
  Unedited Thumb(Thumb2,
                 "$r1 = t2LDREX $r0, 0, 14, $noreg; early-clobber $r2 = "
                 "t2STREX $r1, $r0, 0, 14, $noreg; tBX_RET 14, $noreg",
                 TwoSlots);
  EXPECT_EQ(Thumb({{"early", "t2STRi12 $r1, %stack.1, 0, 14, $noreg; early"}}),
            "error: between-exclusives");
}

TEST(Legality, Prefixes) {
  Unedited F(with(AArch64, "+sve"),
             "$x0 = COPY $x1; $z0 = MOVPRFX_ZZ $z1; $z0 = ADD_ZPmZ_S $p0, $z0, "
             "$z2; RET_ReallyLR implicit $z0, implicit $x0");
  EXPECT_EQ(
      F({{"$x0 = COPY $x1", ""}, {"$z0 = ADD", "$x0 = COPY $x1; $z0 = ADD"}}),
      "error: broken-sequence");
  EXPECT_EQ(F({{"$x0 = COPY $x1", ""}, {"RET", "$x0 = COPY $x1; RET"}}),
            "proved");

  Unedited Lock(X86, "LOCK_PREFIX; ADD32mr $rdi, 1, $noreg, 0, $noreg, $esi, "
                     "implicit-def $eflags; RET 0");
  EXPECT_EQ(Lock({{"ADD32mr", "$eax = COPY $esi; ADD32mr"}}),
            "error: broken-sequence");
  EXPECT_EQ(Lock({{"LOCK", "$eax = COPY $esi; LOCK"}}), "proved");
}

TEST(Legality, BranchTargets) {
  StringRef Jump =
      "$x16 = COPY $x1; TCRETURNriALL $x16, 0, csr_aarch64_aapcs, implicit $sp";
  Unedited Enforced(AArch64, Jump, "", "\"branch-target-enforcement\"");
  EXPECT_EQ(Enforced({{"$x16, 0", "$x1, 0"}}), "error: tail-call-register");
  EXPECT_EQ(Enforced({{"$x16", "$x17"}}), "proved");
  EXPECT_EQ(Unedited(AArch64, Jump)({{"$x16, 0", "$x1, 0"}}), "proved");

  Unedited Landing(X86, "ENDBR64; RET 0");
  EXPECT_EQ(Landing({{"ENDBR64", "$eax = COPY $edi; ENDBR64"}}),
            "error: misplaced-landing");
  EXPECT_EQ(Landing({{"RET", "$eax = COPY $edi; RET"}}), "proved");
  EXPECT_EQ(Unedited(AArch64, "HINT 34; RET_ReallyLR")(
                {{"HINT", "$x0 = COPY $x1; HINT"}}),
            "error: misplaced-landing");
}

TEST(Legality, NewMarksMustAdmitWhatLands) {
  auto Marked = [](const MachineChoice &On, StringRef Return, StringRef Mark) {
    return Unedited(On, Return)({{Return, (Mark + "; " + Return).str()}});
  };
  EXPECT_EQ(Marked(X86, "RET 0", "ENDBR64"), "proved");
  EXPECT_EQ(Marked(X86, "RET 0", "ENDBR32"), "unknown: misplaced-landing");
  EXPECT_EQ(Marked(AArch64, "RET_ReallyLR", "HINT 34"), "proved");
  EXPECT_EQ(Marked(AArch64, "RET_ReallyLR", "HINT 36"),
            "unknown: misplaced-landing");
  EXPECT_NE(Marked(AArch64, "RET_ReallyLR", "HINT 34; HINT 25"), "proved");
}

TEST(Legality, MarksStay) {
  EXPECT_EQ(Unedited(X86, "ENDBR64; RET 0")({{"ENDBR64", ""}}),
            "unknown: sequence-changed");
  EXPECT_NE(Unedited(AArch64, "HINT 38; RET_ReallyLR")({{"38", "34"}}),
            "proved");
  EXPECT_EQ(Unedited(X86, "ENDBR64; CALL64pcrel32 @callee, csr_64, implicit "
                          "$rsp, implicit $ssp; ENDBR64; RET 0")(
                {{"$ssp\n    ENDBR64", "$ssp"}}),
            "unknown: sequence-changed");
}

TEST(Legality, Bundles) {
  Unedited F(AArch64,
             "BUNDLE {; BL @callee, csr_aarch64_aapcs, implicit-def $lr, "
             "implicit $sp; $x9 = ORRXrs $xzr, $x0, 0; }; RET_ReallyLR");
  EXPECT_EQ(F({{"$x9 = ORRXrs $xzr, $x0, 0", ""}}),
            "unknown: sequence-changed");
  EXPECT_EQ(F({{"$x9", "$x10"}}), "proved");
}

TEST(Legality, TailPredication) {
  StringRef Copy = "$q1 = MVE_VORR $q0, $q0, 0, $noreg, $noreg, undef $q1";
  Unedited F(MVE,
             ("bb.0:; liveins: $r0, $r1, $q0; $r2 = COPY $r1;" + Copy +
              "; $lr = MVE_DLSTP_32 $r1;"
              "bb.1:; liveins: $lr, $r0, $q0, $q1; $r0 = MVE_VSTRWU32_post "
              "$q0, $r0, 16, 0, $noreg, $noreg :: (store (s128), align 4);"
              "$lr = MVE_LETP $lr, %bb.1; bb.2:; liveins: $q1; tBX_RET 14, "
              "$noreg, implicit $q1")
                 .str(),
             "tracksRegLiveness: true");
  EXPECT_EQ(F({{Copy, ""}, {"$r0 = MVE", (Copy + "; $r0 = MVE").str()}}),
            "error: tail-predication");
  EXPECT_EQ(F({{"_post $q0", "_post $q1"}}), "unknown: tail-predication");
  EXPECT_EQ(F({{"$r2 = COPY $r1", ""}}), "proved");
}

TEST(Legality, Renamable) {
  Unedited F(X86, "$edi = COPY $esi; CALL64pcrel32 @callee, csr_64, implicit "
                  "$rsp, implicit $ssp, implicit $edi; RET 0");
  EXPECT_EQ(F({{"implicit $edi", "implicit renamable $edi"}}),
            "error: renamable");
  EXPECT_EQ(F({{"$edi = COPY", "renamable $edi = COPY"}}), "proved");
}

TEST(Legality, Properties) {
  Unedited F(X86, "$rax = LEA64r %stack.0, 1, $noreg, 0, $noreg; RET 0, $rax",
             "alignment: 16\nframeInfo: {maxAlignment: 64, hasCalls: true}\n"
             "stack: [{id: 0, size: 8, alignment: 8, local-offset: 24}]\n"
             "constants: [{id: 0, value: 'i64 1', alignment: 32}]");
  Unedited Unplaced(X86,
                    "$rax = LEA64r %stack.0, 1, $noreg, 0, $noreg; RET 0, $rax",
                    "stack: [{id: 0, size: 8, alignment: 8}]");
  EXPECT_EQ(Unplaced({{"alignment: 8", "alignment: 16"}}), "proved");
  EXPECT_EQ(F({{"alignment: 8", "alignment: 4"}}), "unknown: frame");
  EXPECT_EQ(F({{"local-offset: 24", "local-offset: 0"}}),
            "unknown: frame-changed");
  EXPECT_EQ(F({{"maxAlignment: 64", "maxAlignment: 8"}}),
            "unknown: frame-changed");
  EXPECT_EQ(F({{"hasCalls: true", "hasCalls: false"}}),
            "unknown: frame-changed");
  EXPECT_EQ(F({{"alignment: 16", "alignment: 1"}}),
            "unknown: function-changed");
  EXPECT_EQ(F({{"alignment: 32", "alignment: 8"}}),
            "unknown: function-changed");
  EXPECT_EQ(F({{"{ ret", "\"target-features\"=\"+bmi\" { ret"}}),
            "unknown: function-changed");
}

} // namespace
} // namespace regproof::harness::test
