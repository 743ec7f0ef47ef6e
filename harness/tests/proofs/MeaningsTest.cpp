// Runs each entry of each table of exact meanings on random operands and
// inputs, natively or under qemu-user, and compares every bit that the model
// claims to know: all general registers, the low 128 bits of the vector
// registers, the flags and memory.

#include "execute/run/Runner.h"
#include "harness/proof/Explain.h"
#include "harness/tests/proofs/Evaluator.h"
#include "harness/tests/proofs/Fixture.h"
#include "harness/tests/proofs/Samples.h"
#include "targets/Description.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/Support/Regex.h"
#include "llvm/TargetParser/Host.h"
#include <deque>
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

execute::RunInput randomInput(const MachineFunction &MF,
                              const execute::Places &Where,
                              std::mt19937 &Random) {
  execute::RunInput Input{Where.Bits.PointerWidth / 8, {}, {Random(), 0}};
  auto Set = [&](unsigned At, uint64_t Bits) {
    Input.Words[execute::entryPlace(At)] = Bits;
    if (Input.WordSize == 4)
      Input.Words[execute::entryPlace(At + 4)] = Hi_32(Bits);
  };
  for (unsigned At = 0; At != execute::RegisterBytes::Size; At += 8)
    Set(At, edgyBits(Random));
  auto [Pointer, Index] = addressRegisters(MF);
  Set(*Where.slotOf(Where.Bits.parts(Pointer)[0].Cell),
      MachineState::MemoryBegin + MachineState::MemorySize / 2);
  Set(*Where.slotOf(Where.Bits.parts(Index)[0].Cell), Random() % 4 * 64);
  return Input;
}

/// Returns whether the model knew anything of the outcome.
bool compare(const ProofSubject &Subject, const MachineState &Start,
             const MachineState &Actual, bool HasStack, prover::Solver &Z3) {
  MachineState Expected = Start;
  auto Written = predict(Subject.effective().Code, Expected, Z3);
  EXPECT_TRUE(Expected.Memory == Actual.Memory);
  bool DoesNothing =
      Written.empty() && Subject.effective().Code.Events.size() == 1;
  bool KnewAny = DoesNothing || Expected.Memory != Start.Memory ||
                 !Subject.effective().Code.Segments[0].Decision.empty();
  for (unsigned Cell : seq<unsigned>(Subject.Bits->cellWidths().size())) {
    unsigned Width = Start.visibleWidth(Cell);
    // Reaching a spill slot may take the flags and a scratch register.
    if (!Width || (HasStack && !Written.contains(Cell)))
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

/// A run of one instruction cannot show what these do: they leave the function,
/// use the stack pointer, or need a symbol or SSA form.
constexpr StringRef NeedsContext =
    "RET|TAILJMP|^t?(PUSH|POP)|^t2?(ADD|SUB|LDR|STR)r?(sp|SP)|^t2IT|VPST|"
    "preidx|pci$|JT$|^MEMCPY|_FP?[0-9]+m$"
    "|pcrel$|Loop|^t2(.LS|LEUpdate)|VSET|FRM|VXRM|^(CMOV_|Select_|ADRP|MOVaddr|"
    "LOAD|PseudoMovAddr|PseudoL[LGA]|AUIPC|t?PIC|PAUTH_|PACIA|AUTIA)|LDRLIT|_"
    "pic$";
/// These entries say only which forms are the same operation.
constexpr StringRef NamesOnly =
    "^(DIVU?|REMU?|S[LR][LA])W|^VFN?M|^S[HA][LR]X|^"
    "MVE_V(CMP|PT)|^FC?CMP|^V?(BS[LP]|BI[FT])|^t2?(REV|("
    "LS.|ASR|ROR)rr)|^tROR$|^MOV(CC)?sr";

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
        !Regex((Excluded + "|" + NeedsContext + "|" + NamesOnly).str())
             .match(Name))
      Names.insert(Name);
  ASSERT_FALSE(Names.empty());

  std::mt19937 Random(Names.size());
  std::string Text;
  std::vector<std::pair<StringRef, std::string>> Samples;
  for (StringRef Name : Names)
    for ([[maybe_unused]] unsigned Repeat : seq(SamplesPerEntry)) {
      std::string Body = sampleOf(Empty, opcodeNamed(Empty, Name), Random);
      StringRef Stack =
          StringRef(Body).contains("%stack")
              ? "stack: [{id: 0, type: spill-slot, size: 64, alignment: 8}]\n"
              : "";
      Text += formatv("---\nname: f{0}\n{1}body: |\n{2}...\n", Samples.size(),
                      Stack, Body);
      Samples.push_back({Name, Body});
    }

  LoadedModule File = loadMir(On, Text);
  std::vector<std::shared_ptr<const ProofSubject>> Subjects;
  std::deque<execute::Object> Objects;
  for (const LoadedFunction &F : File.Functions) {
    MachineFunction &MF = File.machineFunction(F);
    Subjects.push_back(subjectOf(MF));
    // Or the epilogue would undo what the instruction has done. ARM's prologue
    // needs those registers for a frame.
    if (!MF.getFrameInfo().hasStackObjects())
      MF.getRegInfo().setCalleeSavedRegs({});
    execute::Frozen Kept(MF, Capturer().capture(MF), nullptr);
    Expected<const execute::Object &> Built = Kept.object();
    ASSERT_TRUE(bool(Built))
        << Samples[Objects.size()].second << toString(Built.takeError());
    Objects.push_back(*Built);
  }
  auto Runner = execute::Executor::start(
      to_vector_of<const execute::Object *>(make_pointer_range(Objects)));
  ASSERT_TRUE(bool(Runner)) << toString(Runner.takeError());

  prover::Solver Z3;
  execute::Places Where(*Subjects.front()->Bits,
                        Objects.front().On.Driver.Frame);
  std::set<StringRef> Untested = Names;
  for (auto [Index, Subject] : enumerate(Subjects)) {
    auto [Name, Body] = Samples[Index];
    SCOPED_TRACE(Body);
    ASSERT_FALSE(Subject->effective().Failure)
        << Subject->effective().Failure->Reason.str();
    for ([[maybe_unused]] unsigned Repeat : seq(InputsPerSample)) {
      execute::RunInput Input = randomInput(Empty, Where, Random);
      execute::RunLog Log = cantFail((*Runner)->run(Index, Input));
      const execute::RunEvent &End = Log.Events.front();
      ASSERT_EQ(End.Is, execute::RunEvent::Return);
      MachineState Start{Where, Log.Entry};
      Input.read(MachineState::MemoryBegin, Start.Memory);
      MachineState Actual{Where, End.Registers, Start.Memory};
      for (execute::StoredWord W : End.Stores)
        memcpy(&Actual.Memory.at(W.Address - MachineState::MemoryBegin), &W.New,
               sizeof W.New);
      if (compare(*Subject, Start, Actual, StringRef(Body).contains("%stack"),
                  Z3))
        Untested.erase(Name);
    }
  }
  EXPECT_EQ(join(Untested, " "), "");
  outs() << Names.size() << " entries\n";
  outs().flush();
}

constexpr StringRef Avx512 = "Z(128|256)?(r|m)|^AVX512|DQ[AU](32|64)|PXORD";

TEST(Meanings, X86) { testEntries(X86, ".", "^(V[A-Z]|AVX|K)"); }

TEST(Meanings, X86WithAvx) {
  if (!sys::getHostCPUFeatures().lookup("avx2"))
    GTEST_SKIP() << "the host has no AVX2";
  testEntries({.Triple = X86.Triple, .Features = "+avx2"}, "^(V[A-Z]|AVX)",
              Avx512);
}

TEST(Meanings, X86WithAvx512) {
  if (!sys::getHostCPUFeatures().lookup("avx512vl"))
    GTEST_SKIP() << "the host has no AVX-512";
  testEntries({.Triple = X86.Triple, .CPU = "x86-64-v4"}, Avx512, "^$");
}

TEST(Meanings, AArch64) {
  testEntries({.Triple = AArch64.Triple, .Features = "+fullfp16"}, ".", "ZZZ");
}

TEST(Meanings, AArch64WithSve) {
  testEntries({.Triple = AArch64.Triple, .Features = "+sve"}, "ZZZ", "^$");
}

TEST(Meanings, ARM) { testEntries(ARM, ".", "^(t|MVE|MQ)|_P0"); }
TEST(Meanings, Thumb2) { testEntries(Thumb2, "^t", "^t2CS"); }

/// No run has vector code, half floats or floats in general registers.
constexpr StringRef BeyondRuns = "^(Pseudo)?V|^F[LS]H|^FSGNJ_H|INX|IN32X|Zdinx";

TEST(Meanings, RV64) { testEntries(RV64, ".", (BeyondRuns + "|RV32").str()); }

TEST(Meanings, RV32) {
  testEntries(RV32, ".",
              (BeyondRuns + "|RV64|^(ADD|SUB|MUL|S[LR][LA])I?W|UW|^LWU|^[LS]D$|"
                            "^FMV_(X_D|D_X)")
                  .str());
}

TEST(Meanings, MVE) {
  // Version 7.2 of qemu-arm aborts on any M-profile processor.
  ProofResult Trial = proveBodies(
      MVE, "tBX_RET 14, $noreg, implicit $r0",
      "$r0 = COPY $r1; tBX_RET 14, $noreg, implicit $r0", "", /*Runs=*/true);
  if (StringRef(Trial.Notes.back()).contains("qemu-arm: "))
    GTEST_SKIP() << Trial.Notes.back();
  testEntries(MVE, "^(MVE|MQ|t2CS)|_P0", "^$");
}

} // namespace
} // namespace regproof::harness::test
