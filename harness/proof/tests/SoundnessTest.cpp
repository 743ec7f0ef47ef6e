// Runs LLVM's register pipeline on random functions, corrupts the output of
// each pass, and lets a concrete interpreter say which corruptions matter. None
// of those may be proved, nearly all must be refuted, and no output that was
// left alone may be refuted.
//
// REGPROOF_SOUNDNESS_FUNCTIONS sets how many functions go through each
// pipeline.

#include "harness/pipeline/Pipeline.h"
#include "harness/proof/tests/Corruptions.h"
#include "harness/proof/tests/Fixture.h"
#include "harness/proof/tests/Interpreter.h"
#include "harness/proof/tests/RandomFunction.h"
#include "llvm/Support/Process.h"
#include <gtest/gtest.h>

using namespace llvm;

namespace regproof::harness::test {
namespace {

struct Tally {
  unsigned Wrong = 0, Refuted = 0;
};

class Saboteur final : public Observer {
public:
  void beforePass(const Function *, StringRef) override {}
  void observe(MachineFunction &MF, const Checkpoint &At) override;

  std::mt19937 Random{1};
  unsigned Seed = 0, Clean = 0, CleanProved = 0;
  std::map<std::string, Tally> ByPass, ByCorruption;
  std::map<std::string, unsigned> Unknown;

private:
  void attack(MachineFunction &MF, const Checkpoint &At, const Corruption &How);

  Specimen Before;
};

Specimen specimenOf(const MachineFunction &MF, const VirtRegMap *Assignment) {
  Capture C = Capturer().capture(MF);
  Specimen Result{captureForProof(MF, C, Assignment)};
  for (auto [Id, MI] : enumerate(C.Instrs))
    if (any_of(MI->memoperands(),
               [](auto *Access) { return Access->isVolatile(); }))
      Result.Marked.insert(Id);
  return Result;
}

std::string textOf(const MachineFunction &MF) {
  std::string Text;
  raw_string_ostream OS(Text);
  MF.print(OS);
  return Text;
}

void Saboteur::attack(MachineFunction &MF, const Checkpoint &At,
                      const Corruption &How) {
  std::vector<MachineInstr *> Instrs;
  for (MachineBasicBlock &MBB : MF)
    append_range(Instrs, make_pointer_range(MBB));
  llvm::shuffle(Instrs.begin(), Instrs.end(), Random);
  Repair Mend;
  for (MachineInstr *MI : Instrs)
    if ((Mend =
             How.Apply({*MI, const_cast<VirtRegMap *>(At.Assignment), Random})))
      break;
  if (!Mend)
    return;

  Specimen After = specimenOf(MF, At.Assignment);
  if (any_of(seq(1U, 9U), [&](unsigned Input) {
        return behaveDifferently(Before, After, Input);
      })) {
    ProofResult Result =
        prove(*Before.Subject, *After.Subject, {.Confirm = false});
    EXPECT_NE(Result.Verdict, ProofResult::Proved)
        << "seed " << Seed << ", " << At.Pass.str() << ", " << How.Name.str()
        << '\n'
        << textOf(MF);
    for (Tally *Count :
         {&ByPass[At.Pass.str()], &ByCorruption[How.Name.str()]}) {
      ++Count->Wrong;
      Count->Refuted += Result.Verdict == ProofResult::Refuted;
    }
    if (Result.Verdict == ProofResult::Unknown)
      ++Unknown[(How.Name + ": " + Result.Rule).str()];
  }
  Mend();
}

void Saboteur::observe(MachineFunction &MF, const Checkpoint &At) {
  Specimen After = specimenOf(MF, At.Assignment);
  if (isProvedByDefault(At.Pass)) {
    ProofResult Result =
        prove(*Before.Subject, *After.Subject, {.Confirm = false});
    EXPECT_NE(Result.Verdict, ProofResult::Refuted)
        << "seed " << Seed << ", " << At.Pass.str() << ": " << Result.Message
        << '\n'
        << textOf(MF);
    ++Clean;
    CleanProved += Result.Verdict == ProofResult::Proved;
    // With an old value in a spill slot, even a correct pass can differ.
    if (Result.Verdict == ProofResult::Proved)
      for (const Corruption &How : corruptions())
        attack(MF, At, How);
  }
  // The rewriter may drop what an assignment leaves in undefined registers.
  Before = At.Assignment ? specimenOf(MF, nullptr) : After;
}

Tally report(StringRef Title, const std::map<std::string, Tally> &Rows) {
  Tally Sum;
  outs() << formatv("{0,-28} {1,6} {2,8}\n", Title, "wrong", "refuted");
  for (const auto &[Name, Count] : Rows) {
    outs() << formatv("{0,-28} {1,6} {2,8}\n", Name, Count.Wrong,
                      Count.Refuted);
    Sum = {Sum.Wrong + Count.Wrong, Sum.Refuted + Count.Refuted};
  }
  return Sum;
}

TEST(Soundness, NoWrongFunctionIsProved) {
  const std::vector<std::string> Pipelines[] = {
      {"dead-mi-elimination", "livevars", "phi-node-elimination",
       "twoaddressinstruction", "register-coalescer",
       "rename-independent-subregs", "machine-scheduler", "greedy",
       "virtregrewriter", "stack-slot-coloring", "machine-cp", "postrapseudos"},
      {"phi-node-elimination", "twoaddressinstruction", "register-coalescer",
       "regallocbasic"},
      {"phi-node-elimination", "twoaddressinstruction", "regallocfast"}};
  unsigned Functions = 3;
  if (auto Asked = sys::Process::GetEnv("REGPROOF_SOUNDNESS_FUNCTIONS"))
    ASSERT_TRUE(to_integer(*Asked, Functions));

  Saboteur Watcher;
  for (Watcher.Seed = 0; Watcher.Seed != Functions * std::size(Pipelines);
       ++Watcher.Seed) {
    LoadedModule File = loadMir(
        X86, mirOf(randomFunction(Watcher.Seed), "tracksRegLiveness: true"));
    PipelineChoice Choice{.FromMir = true,
                          .RunBackend = false,
                          .Passes =
                              Pipelines[Watcher.Seed % std::size(Pipelines)]};
    auto Passes = Pipeline::create(*File.Machine, std::move(File.MachineCode),
                                   Choice, Watcher);
    ASSERT_TRUE(bool(Passes)) << toString(Passes.takeError());
    Passes->run(*File.IR);
  }

  report("pass", Watcher.ByPass);
  Tally Sum = report("corruption", Watcher.ByCorruption);
  for (const auto &[Why, Count] : Watcher.Unknown)
    outs() << "unknown, " << Why << ": " << Count << '\n';
  outs() << formatv(
      "{0} of {1} wrong functions refuted; {2} of {3} right ones proved\n",
      Sum.Refuted, Sum.Wrong, Watcher.CleanProved, Watcher.Clean);
  outs().flush();

  for (const std::vector<std::string> &Passes : Pipelines)
    for (const std::string &Pass : Passes)
      EXPECT_GT(Watcher.ByPass[Pass].Wrong, 0U) << Pass;
  for (const Corruption &How : corruptions())
    EXPECT_GT(Watcher.ByCorruption[How.Name.str()].Wrong, 0U) << How.Name.str();
  EXPECT_GE(Sum.Refuted * 100, Sum.Wrong * 95);
  EXPECT_GE(Watcher.CleanProved * 100, Watcher.Clean * 95);
}

} // namespace
} // namespace regproof::harness::test
