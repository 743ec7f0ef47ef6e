#include "fuzz/generate/Exotic.h"
#include "fuzz/trial/Fuzzer.h"
#include "fuzz/trial/Midway.h"
#include "harness/input/Machine.h"
#include "llvm/Support/Regex.h"
#include <gtest/gtest.h>

using namespace llvm;

namespace regproof::fuzz {
namespace {

class Generated : public testing::TestWithParam<size_t> {
protected:
  static const targets::Dialect &dialect() {
    harness::initializeLLVM();
    return targets::dialects()[GetParam()];
  }

  std::unique_ptr<Sandbox> Box = cantFail(Sandbox::create(dialect()));
  Catalog Known{*Box};
  Generator Maker{Known};
  triage::Traits Seen;
  Runner Run{*Box, [&](MachineFunction &MF, const harness::Checkpoint &) {
               Seen |= triage::traitsOf(MF);
             }};

  /// LLVM's verifier sees webs and lanes only with intervals. It is no fault of
  /// the input if those are wrong.
  void expectValid(const std::string &Input, Aim At) {
    std::string Body = makePlan(Known, Input, {At})->Body;
    Runner::TrialResult Result =
        Run.run(Body, {{At == Aim::Late ? "machine-loops" : "liveintervals"},
                       {"-enable-subreg-liveness"}});
    for (const reports::Finding &F : Result.Found.Findings)
      ASSERT_TRUE(!F.isError() || F.Is == reports::Kind::Interval)
          << F.Message << '\n'
          << (F.At ? F.At->Text : "") << '\n'
          << Body;
    EXPECT_TRUE(Result.IsValid) << Body;
  }
};

TEST_P(Generated, IsValidAtEachStageAndHasEachTrait) {
  for (unsigned Seed = 0; Seed != 200 && !HasFailure(); ++Seed)
    for (Aim At : {Aim::Coalesce, Aim::Lower, Aim::Late})
      expectValid(Maker.generate(Seed), At);

  triage::Traits Possible = ~triage::Traits();
  Possible[triage::trait::Predicated] = dialect().ConditionNamesFlags;
  Possible[triage::trait::Flags] = Known.Flags.isValid();
  for (unsigned Id = 0; Id != triage::trait::Count; ++Id)
    EXPECT_TRUE(Seen[Id] || !Possible[Id]) << triage::traitName(Id).str();
}

TEST_P(Generated, GivesBranchFoldingTailsToMerge) {
  unsigned Shrunk = 0;
  for (unsigned Seed = 0; Seed != 60; ++Seed) {
    SmallVector<size_t, 2> Sizes;
    Runner Folding(*Box, [&](MachineFunction &MF, const harness::Checkpoint &) {
      size_t &Count = Sizes.emplace_back();
      for (const MachineBasicBlock &MBB : MF)
        Count += count_if(MBB, [](auto &MI) {
          return !MI.isTransient() && !MI.isTerminator();
        });
    });
    Folding.run(makePlan(Known, Maker.generate(Seed), {Aim::Late})->Body,
                {{"branch-folder"}});
    Shrunk += Sizes.back() < Sizes.front();
  }
  EXPECT_GT(Shrunk, 5U);
}

TEST_P(Generated, StaysValidUnderMutationAndCrossover) {
  std::string Body = Maker.generate(0);
  unsigned Changes = 0;
  for (unsigned Seed = 0; Seed != 300 && !HasFailure(); ++Seed) {
    std::string Next = Seed % 4
                           ? Maker.mutate(Body, Seed)
                           : Maker.crossOver(Body, Maker.generate(Seed), Seed);
    Changes += Next != std::exchange(Body, Next);
    expectValid(Body, Aim(Seed % unsigned(Aim::Passes)));
  }
  EXPECT_GT(Changes, 200U);
}

TEST_P(Generated, IsExoticOnlyOnRequest) {
  Catalog Plain(*Box, /*IsExotic=*/false);
  unsigned Exotic = 0;
  for (unsigned Seed = 0; Seed != 60 && !HasFailure(); ++Seed)
    for (Aim At : {Aim::Coalesce, Aim::Lower, Aim::Allocate, Aim::Late}) {
      auto WhatIn = [&](const Plan &Made) {
        return whatIsExotic(*Box->parse(Made.Body), Made.Recipes[0], dialect());
      };
      Plan Made = *makePlan(Plain, Generator(Plain).generate(Seed), {At});
      EXPECT_EQ(WhatIn(Made), "") << Made.Body;
      EXPECT_TRUE(Run.run(Made.Body, {}).IsValid) << Made.Body;
      Exotic += !WhatIn(*makePlan(Known, Maker.generate(Seed), {At})).empty();
    }
  EXPECT_GT(Exotic, 20U);
}

TEST_P(Generated, TurnsAwayFromACauseOnceItIsMet) {
  triage::Traits Needs = triage::Traits().set(triage::trait::DebugValue);
  Steering Helm(KnownCause{{"cause", Needs}, {"symptom"}}, Known.TII);
  auto CountWithIt = [&] {
    Random Dice(1);
    return count_if(seq(200), [&](unsigned Seed) {
      return StringRef(Maker.generate(Seed, Helm.avoidance(Dice)))
          .contains("DBG_");
    });
  };
  auto AtFirst = CountWithIt();
  EXPECT_FALSE(Helm.noteIfRepeat("another", Needs));
  EXPECT_FALSE(Helm.noteIfRepeat("symptom", ~Needs));
  for (unsigned Hits = 0; Hits != 10; ++Hits)
    EXPECT_TRUE(Helm.noteIfRepeat("symptom", Needs));
  auto Later = CountWithIt();
  EXPECT_LT(Later, AtFirst / 2);
  EXPECT_GT(Later, 0);
}

TEST_P(Generated, IRIsValidAndHasEachFeature) {
  std::string All;
  unsigned Edited = 0;
  for (unsigned Seed = 0; Seed != 100; ++Seed) {
    LLVMContext Context;
    std::string Text = Run.modules().generate(Seed);
    std::string Changed = Run.modules().mutate(Text, Seed);
    ASSERT_TRUE(Run.modules().parse(Text, Context)) << Text;
    ASSERT_TRUE(Run.modules().parse(Changed, Context)) << Changed;
    // FuzzMutate names its values, and the generator does not.
    Edited += Regex("%(B|C|L|S|I|E|BB|SW_.|LGV)[0-9]*[ ,]").match(Changed);
    All += Text;
  }
  for (StringRef Feature :
       {"phi ", "shufflevector", "i128", " asm ", "invoke", "undef"})
    EXPECT_TRUE(StringRef(All).contains(Feature)) << Feature.str();
  EXPECT_GT(Edited, 40U);
}

TEST_P(Generated, SomeAimRunsEachPassThatIsProved) {
  std::set<std::string> Reached;
  PlanOptions Options{.Places = cantFail(placesOfProvedPasses(Box->machine()))};
  for (const FuzzingPlace &Place : Options.Places)
    Reached.insert(Place.Passes.back());
  for (unsigned Seed = 0; Seed != 40; ++Seed)
    for (Aim At : {Aim::Coalesce, Aim::Lower, Aim::Allocate}) {
      Recipe How = makePlan(Known, Maker.generate(Seed), {At})->Recipes[0];
      Reached.insert(How.Passes.begin(), How.Passes.end());
    }
  for (StringRef Pass :
       {"dead-mi-elimination", "livevars", "machine-scheduler", "regallocfast",
        "stack-slot-coloring", "postrapseudos"})
    EXPECT_TRUE(Reached.contains(harness::localPassName(Pass))) << Pass.str();
}

TEST_P(Generated, MidwayCasesAreValidEditsBeforeManyPasses) {
  std::set<std::vector<std::string>> Passes;
  unsigned Edited = 0;
  for (unsigned Seed = 0; Seed != 30; ++Seed) {
    std::string Case = makeMidwayCase(*Box, Run.modules().generate(Seed), Seed);
    if (Case.empty())
      continue;
    Passes.insert(recipeIn(Case).Passes);
    EXPECT_TRUE(Run.runFile(Case).IsValid) << Case;
    std::string Next = makeMidwayCase(*Box, Case, Seed + 1);
    Edited += !Next.empty() && Next != Case;
  }
  EXPECT_GT(Passes.size(), 8U);
  EXPECT_GT(Edited, 15U);
}

TEST_P(Generated, ListsAnArgumentInACalleeSavedRegister) {
  std::unique_ptr<MachineFunction> Blank = Box->blank();
  MCRegister Saved = *Blank->getRegInfo().getCalleeSavedRegs();
  std::string Name =
      "$" + StringRef(Blank->getSubtarget().getRegisterInfo()->getName(Saved))
                .lower();
  std::string Argument = "  bb.0:\n    liveins: " + Name + "\n",
              Other = "  bb.0:\n  bb.1:\n    liveins: " + Name + "\n";
  EXPECT_TRUE(Box->parse(Argument)->getRegInfo().isLiveIn(Saved));
  EXPECT_TRUE(StringRef(Box->file(Argument)).contains("{reg: " + Name));
  EXPECT_FALSE(Box->parse(Other)->getRegInfo().isLiveIn(Saved));
}

TEST_P(Generated, DependsOnlyOnTheSeed) {
  std::string First = Maker.generate(7);
  EXPECT_NE(Maker.generate(8), First);
  EXPECT_EQ(Maker.generate(7), First);
}

INSTANTIATE_TEST_SUITE_P(Targets, Generated,
                         testing::Range<size_t>(0, targets::dialects().size()));

} // namespace
} // namespace regproof::fuzz
