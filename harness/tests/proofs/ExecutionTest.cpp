// Corrupts the output of passes on each target, and lets the processor judge
// the verdict. What is proved must run as its input does, and a counterexample
// that rests on exact meanings and defined bits must reproduce.

#include "harness/proof/TryOut.h"
#include "harness/tests/proofs/Sabotage.h"
#include <gtest/gtest.h>

using namespace llvm;

namespace regproof::harness::test {
namespace {

/// How a target spells things. `%0` points to memory.
struct Spelling {
  StringRef Name;
  const MachineChoice &On;
  /// Enough values to spill some.
  unsigned Values;
  const char *Pointer, *PointerClass, *Class;
  /// Of a register, an offset in bytes and that offset in words.
  const char *Load, *Store;
  /// Each sets `{0}` from itself, `{1}` and `{2}`, and may use a new `{3}`.
  std::vector<const char *> Operations;
  /// Compares `{0}` with `{1}`, and may branch to block `{2}`.
  const char *Branch, *Return;
};

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long entries span lines.
Spelling x86(StringRef Name, const MachineChoice &On, const char *Pointer,
             const char *PointerClass) {
  return {Name,
          On,
          15,
          Pointer,
          PointerClass,
          "gr32_abcd",
          "{0} = MOV32rm %0, 1, $noreg, {1}, $noreg",
          "MOV32mr %0, 1, $noreg, {1}, $noreg, {0} :: (store (s32))",
          {"{0} = ADD32rr {0}, {1}, implicit-def dead $eflags",
           "{0} = SUB32rr {0}, {1}, implicit-def dead $eflags",
           "{0} = MOV32ri 77",
           "CMP32rr {1}, {2}, implicit-def $eflags; {0} = CMOV32rr {0}, {1}, "
           "2, implicit $eflags",
           "{3}:gr8 = COPY {1}.sub_8bit; {0}.sub_8bit = COPY {3}"},
          "CMP32rr {0}, {1}, implicit-def $eflags; JCC_1 %bb.{2}, 12, implicit "
          "$eflags",
          "RET 0"};
}

Spelling riscv(StringRef Name, const MachineChoice &On) {
  return {Name,
          On,
          33,
          "x10",
          "gpr",
          "gpr",
          "{0} = LW %0, {1}",
          "SW {0}, %0, {1}",
          {"{0} = SUB {1}, {2}", "{0} = ADDI $x0, 77", "{0} = XOR {0}, {1}",
           "{3}:fpr32 = FMV_W_X {1}; {0} = FMV_X_W {3}"},
          "BLT {0}, {1}, %bb.{2}",
          "PseudoRET"};
}

const Spelling Spellings[] = {
    riscv("RV64", RV64),
    riscv("RV32", RV32),
    x86("X86", X86, "rdi", "gr64"),
    x86("I386", I386, "ecx", "gr32"),
    {"AArch64",
     AArch64,
     33,
     "x0",
     "gpr64common",
     "gpr32",
     "{0} = LDRWui %0, {2}",
     "STRWui {0}, %0, {2} :: (store (s32))",
     {"{0} = SUBWrr {1}, {2}", "{0} = MADDWrrr {1}, {2}, {0}",
      "{0} = MOVi32imm 77", "{3}:fpr32 = COPY {1}; {0} = COPY {3}",
      "undef {3}.sube32:wseqpairsclass = COPY {1}; {3}.subo32 = COPY {2};"
      "{0} = SUBWrr {3}.sube32, {3}.subo32"},
     "dead $wzr = SUBSWrr {0}, {1}, implicit-def $nzcv; Bcc 11, %bb.{2}, "
     "implicit $nzcv",
     "RET_ReallyLR"},
    {"ARM",
     ARM,
     15,
     "r0",
     "gpr",
     "gpr",
     "{0} = LDRi12 %0, {1}, 14, $noreg",
     "STRi12 {0}, %0, {1}, 14, $noreg :: (store (s32))",
     {"{0} = SUBrr {1}, {2}, 14, $noreg, $noreg",
      "{0} = MOVi 77, 14, $noreg, $noreg",
      "{3}:dpr_vfp2 = VMOVDRR {1}, {2}, 14, $noreg; {0} = VMOVRS {3}.ssub_1, "
      "14, $noreg",
      "undef {3}.gsub_0:gprpair = COPY {1}; {3}.gsub_1 = COPY {2};"
      "{0} = SUBrr {3}.gsub_0, {3}.gsub_1, 14, $noreg, $noreg"},
     "CMPrr {0}, {1}, 14, $noreg, implicit-def $cpsr; Bcc %bb.{2}, 11, $cpsr",
     "BX_RET 14, $noreg"},
    {"Thumb2",
     Thumb2,
     15,
     "r0",
     "rgpr",
     "rgpr",
     "{0} = t2LDRi12 %0, {1}, 14, $noreg",
     "t2STRi12 {0}, %0, {1}, 14, $noreg :: (store (s32))",
     {"{0} = t2SUBrr {1}, {2}, 14, $noreg, $noreg",
      "{0} = t2MOVi 77, 14, $noreg, $noreg",
      "{0} = t2LSRri {1}, 3, 14, $noreg, $noreg",
      "undef {3}.ssub_0:dpr_vfp2 = COPY {1}; {3}.ssub_1 = COPY {2}; {0} = COPY "
      "{3}.ssub_1"},
     "t2CMPrr {0}, {1}, 14, $noreg, implicit-def $cpsr; t2Bcc %bb.{2}, 11, "
     "$cpsr",
     "tBX_RET 14, $noreg"}};
// NOLINTEND(bugprone-suspicious-missing-comma)

/// Leaves no bit undefined and stores to no word twice, and each branch shows
/// in memory. So a run sees any difference that an event observes.
std::string runnableFunction(const Spelling &S, unsigned Seed) {
  constexpr unsigned Diamonds = 2, Statements = 4;
  std::mt19937 Random(Seed);
  std::string Text =
      formatv("liveins: ${0}; %0:{1} = COPY ${0};", S.Pointer, S.PointerClass);
  auto Emit = [&](StringRef Format, auto... Args) {
    std::array<std::string, sizeof...(Args)> Words{
        formatv("{0}", Args).str()...};
    for (; Format.contains('{'); Format = Format.split('}').second) {
      auto [Plain, Rest] = Format.split('{');
      Text += Plain.str() + Words[Rest.front() - '0'];
    }
    Text += Format.str() + ";";
  };
  auto Name = [&](unsigned Value) { return "%" + utostr(Value + 1); };
  auto Any = [&] { return Name(Random() % S.Values); };
  unsigned Words = 0, Registers = S.Values;
  auto Access = [&](const char *Format, const std::string &R) {
    unsigned Word = Words++;
    Emit(Format, R, 4 * Word, Word);
  };
  auto Compute = [&] {
    for ([[maybe_unused]] unsigned Count : seq(Statements)) {
      std::array Operands{Any(), Any(), Any()};
      unsigned Choice = Random() % (S.Operations.size() + 1);
      Emit(Choice ? S.Operations[Choice - 1] : "{0} = COPY {1}", Operands[0],
           Operands[1], Operands[2], Name(Registers++));
    }
  };

  for (unsigned Value : seq(S.Values))
    Access(S.Load, Name(Value) + ":" + S.Class);
  for (unsigned Diamond : seq(Diamonds)) {
    Compute();
    std::array Compared{Any(), Any()};
    Emit(S.Branch, Compared[0], Compared[1], 2 * Diamond + 2);
    Emit("bb.{0}:", 2 * Diamond + 1);
    Compute();
    Access(S.Store, Any());
    Emit("bb.{0}:", 2 * Diamond + 2);
  }
  for (unsigned Value : seq(S.Values))
    Access(S.Store, Name(Value));
  return Text + S.Return;
}

class Execution : public testing::TestWithParam<size_t> {};

TEST_P(Execution, AgreesWithEachVerdict) {
  const Spelling &S = Spellings[GetParam()];
  unsigned Proved = 0, Reproduced = 0;
  auto Judge = [&](const Trial &T) {
    ProofResult Result = prove(*T.Before.Subject, *T.After.Subject, {});
    bool MustReproduce = Result.Witness && Result.Witness->IsExact;
    bool WasProved = Result.Verdict == ProofResult::Proved;
    if (!MustReproduce && !WasProved)
      return;
    tryOut(Result, *T.Before.Subject, *T.After.Subject);
    // A corruption may leave code that is not valid.
    if (StringRef(Result.Notes.back()).starts_with("not run: LLVM cannot"))
      return;
    EXPECT_EQ(Result.Confirmed,
              MustReproduce ? std::optional(true) : std::nullopt)
        << Result.Message << '\n'
        << join(Result.Notes, "\n") << '\n'
        << T.Describe();
    ++(WasProved ? Proved : Reproduced);
  };
  Saboteur Attacker(Judge, /*Limit=*/3);
  Attacker.Runs = true;
  for (unsigned Seed : seq(functionsPerPipeline(1)))
    Attacker.run(S.On, runnableFunction(S, Seed),
                 {"register-coalescer", "machine-scheduler", "greedy",
                  "virtregrewriter", "stack-slot-coloring", "machine-cp",
                  "postrapseudos"});
  outs() << formatv("{0} counterexamples reproduced, {1} proofs checked\n",
                    Reproduced, Proved);
  outs().flush();
  EXPECT_EQ(Attacker.CleanProved, Attacker.Clean);
  EXPECT_GT(Reproduced, 0U);
  EXPECT_GT(Proved, 0U);
}

INSTANTIATE_TEST_SUITE_P(Targets, Execution,
                         testing::Range<size_t>(0, std::size(Spellings)),
                         [](const auto &Info) {
                           return Spellings[Info.param].Name.str();
                         });

} // namespace
} // namespace regproof::harness::test
