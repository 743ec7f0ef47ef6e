// Measures the harness itself: puts single faults into correct outputs of the
// coalescer and into allocated functions, and counts who catches them.

#include "bench/faults/Inject.h"
#include "fuzz/trial/Fuzzer.h"
#include "harness/input/Machine.h"

using namespace llvm;
using namespace regproof;
using bench::InjectedFault;
using reports::Finding;

static cl::opt<unsigned>
    Functions("functions", cl::init(200),
              cl::desc("Generated functions for each target"));
static cl::opt<double> Least("least",
                             cl::desc("Fail if a lower percentage is caught"));
static cl::opt<bool>
    ShowMissed("show-missed",
               cl::desc("Print each function whose fault is missed"));

namespace {
struct Score {
  unsigned Injected = 0;
  /// Proved to change nothing, or about a register that nothing needs.
  unsigned Harmless = 0;
  unsigned Ours = 0;
  /// Neither caught nor harmless, but noted as not proved.
  unsigned Unproved = 0;
  unsigned Verifier = 0;

  unsigned faults() const { return Injected - Harmless; }
};
} // namespace

/// \returns whether the fault was missed.
static bool tally(const reports::Report &R, InjectedFault Is, StringRef Pass,
                  MutableArrayRef<Score *> Scores) {
  bool Ours = any_of(R.Findings, [&](const Finding &F) {
    return F.Pass == Pass && F.Is != reports::Kind::Verifier &&
           F.Is != reports::Kind::Crash &&
           (F.isError() ||
            (Is == InjectedFault::Long && F.Rule == "range-too-long"));
  });
  bool Verifier = any_of(R.Findings, [](const Finding &F) {
    return F.VerifierAgrees || F.Is == reports::Kind::Verifier;
  });
  bool Harmless = !Ours && (isInCode(Is) ? R.totals().Proofs[Pass.str()].Proved
                                         : bench::Next.MayBeLegal);
  for (Score *S : Scores) {
    ++S->Injected;
    S->Harmless += Harmless;
    S->Ours += Ours;
    S->Unproved += !Ours && R.totals().Proofs[Pass.str()].Unknown;
    S->Verifier += Verifier && !Harmless;
  }
  return !Ours && !Harmless;
}

static void measure(const targets::Dialect &Target,
                    MutableArrayRef<Score> ByFault, Score &Sum) {
  std::unique_ptr<fuzz::Sandbox> Box =
      ExitOnError()(fuzz::Sandbox::create(Target));
  fuzz::Catalog Known(*Box);
  fuzz::Generator Maker(Known);
  std::string Bodies[2];
  fuzz::Runner Run(*Box, [&](MachineFunction &MF, const harness::Checkpoint &) {
    if (ShowMissed)
      Bodies[0] = std::exchange(Bodies[1], Box->print(MF));
  });
  for (unsigned Seed : seq(Functions.getValue())) {
    std::string Virtual = Maker.generate(Seed);
    std::string Physical = makePlan(Known, Virtual, {fuzz::Aim::Late})->Body;
    std::vector<std::string> Lanes(Seed % 2, "-enable-subreg-liveness");
    if (!Run.run(Virtual, {{"register-coalescer"}, Lanes})
             .Found.Findings.empty())
      continue;
    for (auto [Index, Of] : enumerate(ByFault)) {
      bench::Next = {InjectedFault(Index), Seed};
      bool IsLate = isAfterAllocation(InjectedFault(Index));
      fuzz::Recipe How{{injectorFor(InjectedFault(Index)).str()}};
      if (!IsLate)
        How = {{"register-coalescer", How.Passes.back()}, Lanes};
      reports::Report R = Run.run(IsLate ? Physical : Virtual, How).Found;
      Score *Both[] = {&Of, &Sum};
      if (bench::Next.IsDone &&
          tally(R, InjectedFault(Index), How.Passes.back(), Both) && ShowMissed)
        outs() << "# missed: " << bench::FaultNames[Index] << ": "
               << (R.Findings.empty() ? "" : R.Findings.back().Message)
               << "\n# before\n"
               << Box->file(Bodies[0]) << "# after\n"
               << Box->file(Bodies[1]);
    }
  }
}

static void printRow(StringRef Name, const Score &S) {
  auto Share = [&](unsigned Caught) {
    return double(Caught) / std::max(S.faults(), 1U);
  };
  outs() << formatv(
      "| {0,-20} | {1,8} | {2,8} | {3,8} | {4,8:P1} | {5,8:P1} |\n", Name,
      S.Injected, S.Harmless, S.Unproved, Share(S.Ours), Share(S.Verifier));
}

int main(int Count, char **Words) {
  harness::initializeLLVM();
  cl::ParseCommandLineOptions(Count, Words);
  Score ByFault[std::size(bench::FaultNames)], Sum;
  for (const targets::Dialect &Target : targets::dialects())
    measure(Target, ByFault, Sum);

  outs()
      << "| Fault                | Injected | Harmless | Unproved | regproof | "
         "Verifier |\n|---|--:|--:|--:|--:|--:|\n";
  for (auto [Name, S] : zip_equal(bench::FaultNames, ByFault))
    printRow(Name, S);
  printRow("all", Sum);
  return Sum.Ours && Sum.Ours * 100 >= Sum.faults() * Least ? 0 : 1;
}
