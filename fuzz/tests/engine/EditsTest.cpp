// Random sequences of edits. After each, the intervals that the engine has kept
// equal the oracle's and the function is proved unchanged.

#include "fuzz/edits/Passes.h"
#include "fuzz/edits/RandomEdits.h"
#include "fuzz/tests/engine/Fixture.h"
#include "harness/input/LLVMOptions.h"
#include "harness/proof/Prove.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;
using namespace regproof::harness;

namespace regproof::fuzz::test {

class Edits : public RandomFunctions {
protected:
  void expectExactAndProved(unsigned NumFunctions) {
    StringSet<> Kinds;
    unsigned Steps = 0, Proved = 0;
    for (unsigned Seed = 0; Seed != NumFunctions; ++Seed) {
      std::unique_ptr<MachineFunction> MF = Box->parse(Maker.generate(Seed));
      MF->getRegInfo().leaveSSA();
      auto Subject = [&] {
        return captureForProof(*MF, Captures.capture(*MF), nullptr);
      };
      RandomEdits Sequence(*MF);
      engine::Editor E(*MF);
      ASSERT_EQ(firstMismatch(E.live()), "");
      auto Before = Subject();
      for (unsigned Try = 0; Try != 40; ++Try) {
        StringRef Edit = Sequence.tryNext(E);
        if (Edit.empty())
          continue;
        SCOPED_TRACE(("seed " + Twine(Seed) + ", after " + Edit).str());
        E.settle();
        ASSERT_EQ(firstMismatch(E.live()), "") << Box->print(*MF);
        auto After = Subject();
        ProofResult Result = prove(*Before, *After, {.Confirm = false});
        ASSERT_NE(Result.Verdict, ProofResult::Refuted)
            << Result.Message << '\n'
            << Box->print(*MF);
        Kinds.insert(Edit);
        // A generated function may overwrite its stack pointer, and then has no
        // model once anything is spilled. One that reads the carry after an INC
        // never has one.
        Steps += Result.Rule != "frame-moved" &&
                 !StringRef(Result.Message)
                      .contains("a flag that an instruction keeps");
        Proved += Result.Verdict == ProofResult::Proved;
        Before = After;
      }
    }
    EXPECT_EQ(Kinds.size(), RandomEdits::NumKinds);
    EXPECT_GE(Proved * 100, Steps * 99);
    RecordProperty("steps", Steps);
    RecordProperty("proved", Proved);
  }

private:
  Capturer Captures;
};

TEST_P(Edits, KeepIntervalsExactAndBehaviourUnchanged) {
  expectExactAndProved(100);
}

TEST_P(Edits, KeepSubRangesExactAndBehaviourUnchanged) {
  ScopedOptions Lanes(std::string("-enable-subreg-liveness"));
  expectExactAndProved(100);
}

// With sub-ranges, LLVM's own operations fail on some of these functions.
TEST_P(Edits, KeepLLVMsIntervalsSound) {
  expectNoError(fuzz::Aim::Edits,
                {{"regproof-edit-llvm"}, {"-enable-subreg-liveness=false"}},
                100);
}

TEST_P(Edits, AreTheSameUnderBothKindsOfIntervals) {
  std::vector<unsigned> Opcodes;
  fuzz::Runner Watched(*Box, [&](MachineFunction &MF, const Checkpoint &) {
    Opcodes.clear();
    for (const MachineBasicBlock &MBB : MF)
      for (const MachineInstr &MI : MBB)
        Opcodes.push_back(MI.getOpcode());
  });
  for (unsigned Seed = 0; Seed != 50; ++Seed) {
    auto After = [&](const char *Pass) {
      Watched.run(Maker.generate(Seed),
                  {{Pass}, {"-enable-subreg-liveness=false"}});
      return Opcodes;
    };
    EXPECT_EQ(After("regproof-edit"), After("regproof-edit-llvm")) << Seed;
  }
}

TEST_P(Edits, AreMissedIfNotReported) {
  std::unique_ptr<MachineFunction> MF = Box->parse(Maker.generate(0));
  engine::Editor E(*MF);
  ASSERT_EQ(firstMismatch(E.live()), "");
  for (unsigned Index : seq(E.MRI.getNumVirtRegs()))
    for (MachineOperand &Read :
         E.MRI.use_nodbg_operands(Register::index2VirtReg(Index)))
      Read.setIsUndef();
  EXPECT_NE(firstMismatch(E.live()), "");
}

INSTANTIATE_TEST_SUITE_P(Targets, Edits, Edits::targets());

} // namespace regproof::fuzz::test
