// Runs each entry of each table of exact meanings on random operands and
// inputs, natively or under qemu-user, and compares every bit that the model
// claims to know: all general registers, the low 128 bits of the vector
// registers, the flags and memory.

#include "harness/proof/Explain.h"
#include "harness/tests/proofs/Evaluator.h"
#include "harness/tests/proofs/Fixture.h"
#include "harness/tests/proofs/Samples.h"
#include "targets/Description.h"
#include "llvm/Support/Regex.h"
#include "llvm/TargetParser/Host.h"
#include <gtest/gtest.h>

using namespace llvm;

namespace regproof::harness::test {
namespace {

constexpr unsigned SamplesPerEntry = 4, InputsPerSample = 5;

/// Flags and carries show at the edges, which uniform bits never hit.
uint64_t edgyBits(std::mt19937 &Random) {
  uint64_t Uniform = uint64_t(Random()) << 32 | Random();
  uint64_t Edge =
      (uint64_t(Random() % 2) << ((8 << Random() % 4) - 1)) - Random() % 2;
  return Random() % 3 ? Uniform : Edge;
}

execute::MachineState randomState(const MachineFunction &MF,
                                  const execute::Processor &On,
                                  std::mt19937 &Random) {
  const targets::RegisterLayout &Bits = targets::RegisterLayout::of(MF);
  execute::MachineState State(On, Bits);
  for (unsigned Cell : seq<unsigned>(Bits.cellWidths().size()))
    if (State.visibleWidth(Cell))
      State.setCell(Cell, APInt(128, {edgyBits(Random), edgyBits(Random)}));
  std::minstd_rand Bytes(Random());
  std::ranges::generate(State.memory(), Bytes);
  auto [Pointer, Index] = addressRegisters(MF);
  State.setCell(Bits.parts(Pointer)[0].Cell,
                APInt(64, execute::MachineState::MemoryBegin +
                              execute::MachineState::MemorySize / 2));
  State.setCell(Bits.parts(Index)[0].Cell, APInt(64, Random() % 4 * 64));
  return State;
}

/// Returns whether the model knew anything of the outcome.
bool compare(const ProofSubject &Subject, execute::MachineState Expected,
             execute::MachineState &Actual, prover::Solver &Z3) {
  execute::MachineState Start = Expected;
  auto Written = predict(Subject.effective().Code, Expected, Z3);
  EXPECT_TRUE(Expected.memory() == Actual.memory());
  bool KnewAny = Expected.memory() != Start.memory() ||
                 !Subject.effective().Code.Segments[0].Decision.empty();
  for (unsigned Cell : seq<unsigned>(Subject.Bits->cellWidths().size())) {
    unsigned Width = Start.visibleWidth(Cell);
    // Reaching a spill slot may take the flags and a scratch register.
    if (!Width || (!Subject.Around.Stack.empty() && !Written.contains(Cell)))
      continue;
    Prediction Model{Start.cell(Cell), APInt::getAllOnes(Width)};
    if (auto It = Written.find(Cell); It != Written.end()) {
      Model = {It->second.Bits.trunc(Width), It->second.Known.trunc(Width)};
      KnewAny |= Model.Known[0];
    }
    EXPECT_EQ(printBits(Model.Bits & Model.Known),
              printBits(Actual.cell(Cell) & Model.Known))
        << Subject.Code->Machine
               ->PhysRegs[Subject.Bits->registersIn(Cell).front().id()]
               .Name;
  }
  return KnewAny;
}

/// Tests the entries whose names \p Selected matches and \p Excluded does not.
void testEntries(const MachineChoice &On, StringRef Selected,
                 StringRef Excluded) {
  LoadedModule Probe = loadMir(On, mirOf("KILL"));
  const MachineFunction &Empty = Probe.machineFunction(Probe.Functions.front());
  std::set<StringRef> Names;
  for (StringRef Name :
       targets::Description::of(Probe.Machine->getTargetTriple())
           .meanings()
           .Entries.keys())
    if (opcodeNamed(Empty, Name) && Regex(Selected).match(Name) &&
        !Regex(Excluded).match(Name))
      Names.insert(Name);
  ASSERT_FALSE(Names.empty());

  std::mt19937 Random(Names.size());
  execute::MirFunctions Code;
  std::vector<std::pair<StringRef, std::string>> Samples;
  for (StringRef Name : Names)
    for ([[maybe_unused]] unsigned Repeat : seq(SamplesPerEntry)) {
      std::string Body = sampleOf(Empty, opcodeNamed(Empty, Name), Random);
      StringRef Stack =
          StringRef(Body).contains("%stack")
              ? "stack: [{id: 0, type: spill-slot, size: 64, alignment: 8}]\n"
              : "";
      Code.Text += formatv("---\nname: f{0}\n{1}body: |\n{2}...\n",
                           Code.Count++, Stack, Body);
      Samples.push_back({Name, Body});
    }

  LoadedModule File = loadMir(On, Code.Text);
  execute::Processor Chip = execute::Surroundings(Empty, nullptr).processor();
  Expected<execute::Executable> Program =
      execute::Executable::build(Chip, Code);
  ASSERT_TRUE(bool(Program)) << toString(Program.takeError());
  std::vector<execute::MachineState> Inputs;
  for (unsigned Run : seq(Code.Count * InputsPerSample))
    Inputs.emplace_back(randomState(Empty, Chip, Random))
        .setFunction(Run / InputsPerSample);
  auto Outputs = Program->run(Inputs);
  ASSERT_TRUE(bool(Outputs)) << toString(Outputs.takeError());

  prover::Solver Z3;
  std::set<StringRef> Untested = Names;
  for (auto [Index, F] : enumerate(File.Functions)) {
    SCOPED_TRACE(Samples[Index].second);
    auto Subject = subjectOf(File.machineFunction(F));
    ASSERT_FALSE(Subject->effective().Failure)
        << Subject->effective().Failure->Reason.str();
    for (unsigned Run :
         seq<unsigned>(Index * InputsPerSample, (Index + 1) * InputsPerSample))
      if (compare(*Subject, Inputs[Run], (*Outputs)[Run], Z3))
        Untested.erase(Samples[Index].first);
  }
  EXPECT_EQ(join(Untested, " "), "");
  outs() << Names.size() << " entries\n";
  outs().flush();
}

constexpr StringRef Avx512 = "Z(128|256)?(r|m)|^AVX512|DQ[AU](32|64)|PXORD";
/// These entries say only which forms are the same operation.
constexpr StringRef Fused = "^VFN?M";

TEST(Meanings, X86) { testEntries(X86, ".", "^(V[A-Z]|AVX|KMOV)"); }

TEST(Meanings, X86WithAvx) {
  if (!sys::getHostCPUFeatures().lookup("avx2"))
    GTEST_SKIP() << "the host has no AVX2";
  testEntries({.Triple = X86.Triple, .Features = "+avx2"}, "^(V[A-Z]|AVX)",
              (Avx512 + "|" + Fused).str());
}

TEST(Meanings, X86WithAvx512) {
  if (!sys::getHostCPUFeatures().lookup("avx512vl"))
    GTEST_SKIP() << "the host has no AVX-512";
  testEntries({.Triple = X86.Triple, .CPU = "x86-64-v4"}, Avx512, Fused);
}

TEST(Meanings, AArch64) {
  testEntries({.Triple = AArch64.Triple, .Features = "+fullfp16"}, ".", "ZZZ");
}

TEST(Meanings, AArch64WithSve) {
  testEntries({.Triple = AArch64.Triple, .Features = "+sve"}, "ZZZ", "^$");
}

TEST(Meanings, ARM) { testEntries(ARM, ".", "^(t|MVE|MQ)|_P0"); }
TEST(Meanings, Thumb2) { testEntries(Thumb2, "^t", "^$"); }

TEST(Meanings, MVE) {
  // Version 7.2 of qemu-arm aborts on any M-profile processor.
  ProofResult Trial = proveBodies(
      MVE, "tBX_RET 14, $noreg, implicit $r0",
      "$r0 = COPY $r1; tBX_RET 14, $noreg, implicit $r0", "", /*Confirm=*/true);
  if (StringRef(Trial.Notes.back()).contains("qemu-arm: "))
    GTEST_SKIP() << Trial.Notes.back();
  testEntries(MVE, "^(MVE|MQ)|_P0", "^$");
}

} // namespace
} // namespace regproof::harness::test
