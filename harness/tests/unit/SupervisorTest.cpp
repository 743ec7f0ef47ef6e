#include "harness/workers/Supervisor.h"
#include "host/Child.h"
#include <gtest/gtest.h>
#include <thread>
#include <unistd.h>

using namespace llvm;
using namespace regproof::reports;

namespace regproof::harness {
namespace {

/// Supervises the functions `a` and `b`. The pass `early` is refuted on `a`,
/// and then \p Mishap comes about while `late` is in stage \p During.
Report superviseUntil(Stage During, const std::function<void()> &Mishap,
                      double Timeout = 60) {
  Batch All{.Functions = {{"f.ll", "arm", "a"}, {"f.ll", "arm", "b"}},
            .Proves = [](StringRef) { return true; }};
  All.Work = [&](const Share &Work, Channel &Out) {
    for (unsigned Function : Work.Functions) {
      Out.turnTo(Function);
      if (Function == 0 && Work.ProofsFail.empty()) {
        Out.found({.Is = Kind::Miscompile, .Pass = "early"});
        Out.decided("early", {StepResult::Refuted, /*NeededZ3=*/true});
        Out.enter(During, "late");
        Mishap();
      } else {
        Out.decided("early",
                    {Function ? StepResult::Unchanged : StepResult::Unknown});
      }
      Out.decided("late", {Work.ProofsFail.empty() ? StepResult::Proved
                                                   : StepResult::Unknown});
      Out.finish();
    }
    return Error::success();
  };
  std::atomic<unsigned> Finished = 0;
  return supervise(All, {0, 1}, Timeout, Finished);
}

std::vector<Kind> kindsOf(const Report &R) {
  auto Kinds = map_range(R.Findings, [](const Finding &F) { return F.Is; });
  return {Kinds.begin(), Kinds.end()};
}

void crash() { raise(SIGSEGV); }

[[noreturn]] void spin() {
  while (true)
    getppid();
}

/// Has another process send \p Signal to this one.
void sendFromOutside(int Signal) {
  host::Child([&, Victim = getpid()](raw_ostream &) {
    kill(Victim, Signal);
  }).wait();
}

void expectOwnFailure(const Report &R) {
  EXPECT_EQ(kindsOf(R), std::vector{Kind::Miscompile});
  ASSERT_EQ(R.Problems.size(), 1U);
  EXPECT_TRUE(R.Problems[0].IsInternal);
  EXPECT_EQ(R.totals().Functions, 1U);
}

TEST(Supervisor, CountsSteps) {
  Tally Early = superviseUntil(Stage::Pass, [] {}).totals().Proofs["early"];
  EXPECT_EQ(Early.total(), 2U);
  EXPECT_EQ(Early.changed(), 1U);
  EXPECT_EQ(Early.NeededZ3, 1U);
}

TEST(Supervisor, BlamesAPassThatCrashes) {
  Report R = superviseUntil(Stage::Pass, crash);
  EXPECT_EQ(kindsOf(R), (std::vector{Kind::Miscompile, Kind::Crash}));
  EXPECT_TRUE(R.Problems.empty());
}

TEST(Supervisor, AdmitsItsOwnCrash) {
  expectOwnFailure(superviseUntil(Stage::Oracle, crash));
  expectOwnFailure(superviseUntil(Stage::Prover, crash));
}

TEST(Supervisor, BlamesNoPassForASignalFromOutside) {
  for (int Signal : {SIGKILL, SIGTERM, SIGSEGV})
    expectOwnFailure(
        superviseUntil(Stage::Pass, [&] { sendFromOutside(Signal); }));
}

TEST(Supervisor, BlamesNoPassForAFailedWrite) {
  expectOwnFailure(superviseUntil(Stage::Pass, [] {
    raw_fd_ostream(/*fd=*/1000, /*shouldClose=*/false) << "lost";
  }));
}

TEST(Supervisor, KeepsARefutationWhenTheProverRunsOutOfTime) {
  Report R = superviseUntil(Stage::Prover, spin, /*Timeout=*/0.1);
  EXPECT_EQ(kindsOf(R), std::vector{Kind::Miscompile});
  EXPECT_EQ(R.totals().Proofs["early"].Refuted, 1U);
  EXPECT_EQ(R.totals().Proofs["early"].Unknown, 0U);
  EXPECT_EQ(R.totals().Proofs["late"].Unknown, 1U);
}

TEST(Supervisor, FindsAPassThatSpins) {
  EXPECT_EQ(kindsOf(superviseUntil(Stage::Pass, spin, /*Timeout=*/0.1)),
            (std::vector{Kind::Miscompile, Kind::Hang}));
}

/// A stopped worker gets no CPU time, like one on a loaded machine.
TEST(Supervisor, CountsNoTimeThatAPassWasDenied) {
  auto Stall = [] {
    host::Child Waker([Sleeper = getpid()](raw_ostream &) {
      do
        std::this_thread::sleep_for(std::chrono::milliseconds(1500));
      while (!kill(Sleeper, SIGCONT));
    });
    raise(SIGSTOP);
  };
  Report R = superviseUntil(Stage::Pass, Stall, /*Timeout=*/1);
  EXPECT_EQ(kindsOf(R), std::vector{Kind::Miscompile});
  EXPECT_TRUE(R.Problems.empty());
}

} // namespace
} // namespace regproof::harness
