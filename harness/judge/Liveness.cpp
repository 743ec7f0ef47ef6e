#include "harness/judge/Liveness.h"
#include "harness/capture/EngineClaims.h"
#include "harness/capture/LLVMClaims.h"
#include "harness/judge/Describe.h"
#include "harness/judge/Verifier.h"
#include "oracle/liveness/Dump.h"
#include "oracle/liveness/LiveSets.h"
#include "oracle/rules/Rules.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;
using namespace regproof::oracle;

namespace regproof::harness {

constexpr Claimant Engine{"the engine", /*MustBeExact=*/true};

void LivenessJudge::judge(const Checkpoint &At, bool Changed) {
  Given = State;
  if (At.Pass.empty() && Options.TrustsInput) {
    Undefined.update(Versions.current().Captured, Versions.current().Truth);
    return;
  }
  if (At.Pass.empty())
    judgeTracking();
  if (Changed)
    judgeText(At);
  if (At.Assignment)
    Undefined.assign(*At.Assignment, Versions.current().Truth);
  // No analysis can be right about code that contradicts itself.
  if (!State.fails(Health::Text)) {
    if (Changed)
      judgeLiveSets(At);
    Changed |= judgeAnalyses(At);
    judgeEngineIntervals(At);
  }
  // The verifier goes last, since it can crash on what the oracle explains.
  bool StaysBroken = Given.isBroken() && (State.fails(Health::Text) ||
                                          State.fails(Health::Analyses));
  if (Changed && !StaysBroken)
    verify(At);
  if (State.isBroken())
    Surviving.forget();
  else
    Surviving.remember(Versions.function(), At);
}

void LivenessJudge::judgeTracking() {
  State.record(Health::Tracking,
               !Versions.function().getRegInfo().tracksLiveness());
  if (State.fails(Health::Tracking))
    Out.found({.Is = reports::Kind::LiveIn,
               .Level = reports::Severity::Warning,
               .Rule = "untracked",
               .Pass = reports::InputPass.str(),
               .Message = "liveness cannot be judged: the function lacks "
                          "'tracksRegLiveness: true'"});
}

void LivenessJudge::judgeText(const Checkpoint &At) {
  Reference &Truth = Versions.current().Truth;
  if (Options.LivenessDump && Options.judges(passOf(At))) {
    *Options.LivenessDump << "# " << Versions.function().getName() << ": "
                          << passOf(At) << '\n';
    dumpLiveness(Truth.code(), *Options.LivenessDump);
    Options.LivenessDump->flush();
  }
  judgeVirtRegs(Truth, Faults);
  // The rewriter still knows such lanes, and must flag or define them.
  judgePhysRegs(Truth.code(), Faults,
                At.Pass == "virtregrewriter" ? UnitSet() : Undefined.units());
  Surviving.judge(Versions.current().Captured, At.Pass, Faults);
  Undefined.update(Versions.current().Captured, Truth);
  if (At.Pass.empty())
    State.record(Health::Webs, !judgeWebs(Truth, Faults));
  conclude(Health::Text, At);
}

void LivenessJudge::judgeLiveSets(const Checkpoint &At) {
  FunctionVersion &Now = Versions.current();
  const Snapshot &S = Now.Truth.code();
  if (State.fails(Health::LiveSets) || !S.TracksLiveness ||
      !Now.Truth.registers().empty())
    return;
  LiveSetClaim Truth = referenceLiveSets(S);
  auto Judge = [&](auto Claim, const Claimant &Of) {
    oracle::judgeLiveSets(S, Truth, Claim(Versions.function(), Now.Captured),
                          Of, Faults);
  };
  Judge(claimLivePhysRegs, {"LivePhysRegs"});
  Judge(claimLiveRegUnits, {"LiveRegUnits"});
  Judge(claimEngineLiveSets, Engine);
  conclude(Health::LiveSets, At);
}

bool LivenessJudge::judgeAnalyses(const Checkpoint &At) {
  if (!At.Intervals && !At.Variables) {
    State.record(Health::Analyses, false);
    return Given.fails(Health::Analyses);
  }

  FunctionVersion &Now = Versions.current();
  Out.enter(Stage::Analyses, passOf(At));
  std::optional<IntervalClaim> Intervals;
  if (At.Intervals)
    Intervals = claimIntervals(*At.Intervals, Now.Captured);
  std::optional<std::vector<VariableClaim>> Variables;
  if (At.Variables)
    Variables = claimVariables(*At.Variables, Now.Captured);
  Out.enter(Stage::Oracle, passOf(At));
  if (Intervals == Now.Intervals && Variables == Now.Variables)
    return false;

  Now.Intervals = std::move(Intervals);
  Now.Variables = std::move(Variables);
  if (Now.Intervals)
    judgeIntervals(Now.Truth, *Now.Intervals,
                   {.Name = "LLVM", .OnceUndefined = Undefined.lanes()},
                   Faults);
  if (Now.Variables)
    judgeVariables(Now.Truth, *Now.Variables, Faults);
  conclude(Health::Analyses, At);
  return true;
}

/// The engine is asked wherever LLVM has an opinion, and about MIR as read.
void LivenessJudge::judgeEngineIntervals(const Checkpoint &At) {
  if (State.fails(Health::EngineIntervals) ||
      !(At.Intervals || At.Variables || At.Pass.empty()))
    return;
  FunctionVersion &Now = Versions.current();
  if (std::exchange(Now.EngineIsJudged, true) || Now.Truth.registers().empty())
    return;
  judgeIntervals(Now.Truth,
                 claimEngineIntervals(Versions.function(), Now.Captured),
                 Engine, Faults);
  conclude(Health::EngineIntervals, At);
}

void LivenessJudge::verify(const Checkpoint &At) {
  const MachineFunction &MF = Versions.function();
  if (std::optional<reports::Finding> Skipped = tooLargeToVerify(MF)) {
    Skipped->Pass = passOf(At);
    if (!State.fails(Health::Size))
      Out.found(std::move(*Skipped));
    return State.record(Health::Size, true);
  }
  Out.enter(Stage::Verifier, passOf(At));
  std::optional<reports::Finding> Complaint =
      runVerifier(MF, At.Analyses, State.fails(Health::Webs));
  Out.enter(Stage::Oracle, passOf(At));
  State.record(Health::Verifier, Complaint.has_value());
  if (Complaint && mayBlame(At)) {
    Complaint->Pass = passOf(At);
    Out.found(std::move(*Complaint));
  }
}

void LivenessJudge::conclude(Health::Exam E, const Checkpoint &At) {
  std::vector<Fault> Found = Faults.take();
  State.record(E, any_of(Found, [](const Fault &F) { return F.isError(); }));
  if (!mayBlame(At))
    return;
  const Capture &C = Versions.current().Captured;
  for (const Fault &F : Found) {
    reports::Finding Described = describeFault(*C.Code, F);
    Described.Pass = passOf(At);
    if (At.Pass.empty() && F.Where.At && Spelling)
      Described.Line = lineOf(*C.Instrs[F.Where.At.Parent], *Spelling);
    Out.illustrate(std::move(Described), &F);
  }
}

bool LivenessJudge::mayBlame(const Checkpoint &At) const {
  return !Given.isBroken() && Options.judges(passOf(At));
}

} // namespace regproof::harness
