// Runs LLVM's register pipeline on random functions, corrupts the output of
// each pass, and lets a concrete interpreter say which corruptions matter. None
// of those may be proved, nearly all must be refuted, and no output that was
// left alone may be refuted.

#include "harness/tests/proofs/Corruptions.h"
#include "harness/tests/proofs/RandomFunction.h"
#include "harness/tests/proofs/Sabotage.h"
#include <gtest/gtest.h>

using namespace llvm;

namespace regproof::harness::test {
namespace {

struct Catch {
  unsigned Wrong = 0, Refuted = 0;
};

Catch report(StringRef Title, const std::map<std::string, Catch> &Rows) {
  Catch Sum;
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
  std::map<std::string, Catch> ByPass, ByCorruption;
  std::map<std::string, unsigned> Unknown;
  Saboteur Attacker([&](const Trial &T) {
    if (none_of(seq(1U, 9U), [&](unsigned Input) {
          return behaveDifferently(T.Before, T.After, Input);
        }))
      return;
    ProofResult Result = prove(*T.Before.Subject, *T.After.Subject, {});
    EXPECT_NE(Result.Verdict, ProofResult::Proved) << T.Describe();
    for (Catch *Count :
         {&ByPass[T.Pass.str()], &ByCorruption[T.Corruption.str()]}) {
      ++Count->Wrong;
      Count->Refuted += Result.Verdict == ProofResult::Refuted;
    }
    if (Result.Verdict == ProofResult::Unknown)
      ++Unknown[(T.Corruption + ": " + Result.Rule).str()];
  });
  for (unsigned Seed :
       seq<unsigned>(functionsPerPipeline(3) * std::size(Pipelines)))
    Attacker.run(X86, randomFunction(Seed),
                 Pipelines[Seed % std::size(Pipelines)]);

  report("pass", ByPass);
  Catch Sum = report("corruption", ByCorruption);
  for (const auto &[Why, Count] : Unknown)
    outs() << "unknown, " << Why << ": " << Count << '\n';
  outs() << formatv(
      "{0} of {1} wrong functions refuted; {2} of {3} right ones proved\n",
      Sum.Refuted, Sum.Wrong, Attacker.CleanProved, Attacker.Clean);
  outs().flush();

  for (const std::vector<std::string> &Passes : Pipelines)
    for (const std::string &Pass : Passes)
      EXPECT_GT(ByPass[Pass].Wrong, 0U) << Pass;
  for (const Corruption &How : corruptions())
    EXPECT_GT(ByCorruption[How.Name.str()].Wrong, 0U) << How.Name.str();
  EXPECT_GE(Sum.Refuted * 100, Sum.Wrong * 95);
  EXPECT_GE(Attacker.CleanProved * 100, Attacker.Clean * 95);
}

} // namespace
} // namespace regproof::harness::test
