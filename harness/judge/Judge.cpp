#include "harness/judge/Judge.h"
#include "harness/capture/EngineClaims.h"
#include "harness/capture/LLVMClaims.h"
#include "harness/draw/Draw.h"
#include "harness/judge/Describe.h"
#include "harness/judge/Proofs.h"
#include "harness/judge/Verifier.h"
#include "oracle/liveness/Dump.h"
#include "oracle/liveness/LiveSets.h"
#include "oracle/rules/Rules.h"
#include "llvm/CodeGen/MachineFunction.h"

using namespace llvm;
using namespace regproof::oracle;

namespace regproof::harness {

constexpr Claimant Engine{"the engine", /*MustBeExact=*/true};

void FunctionJudge::judge(const MachineFunction &MF, const Checkpoint &At) {
  // GlobalISel has given up, and SelectionDAG is about to start afresh.
  if (MF.empty() || MF.getProperties().hasProperty(
                        MachineFunctionProperties::Property::FailedISel))
    return;
  Subject = &MF;
  Place = At;
  if (!Options.DrawBefore.empty()) {
    Current.reset();
    if (At.Next == Options.DrawBefore) {
      reports::Finding Death{.Pass = Options.DrawBefore};
      drew(draw(&Death));
    }
    return;
  }
  // The state before a pass is judged too, or the pass might get the blame.
  if (!Options.judges(passOf(At)) && !Options.judges(At.Next))
    return;

  Reporter.enter(Stage::Oracle, passOf(At));
  WasBroken = isBroken();
  if (At.Pass.empty() && !MF.getRegInfo().tracksLiveness()) {
    CameUntracked = true;
    found({.Is = reports::Kind::LiveIn,
           .Level = reports::Severity::Warning,
           .Rule = "untracked",
           .Pass = reports::InputPass.str(),
           .Message = "liveness cannot be judged: the function lacks "
                      "'tracksRegLiveness: true'"});
  }
  bool Changed = Seen.update(MF);
  if (Changed)
    Current.emplace(Captures.capture(MF, At.Pass.empty() ? Spelling : nullptr));
  if (At.Pass.empty() && Options.TrustsInput)
    HadUndefinedLanes = Current->Truth.mayReadUndefinedLanes();
  else
    judgeLiveness(MF, At, Changed);
  if (Options.DrawChanges && Options.judges(passOf(At)) &&
      (Changed || !Options.OnlyPasses.empty()))
    drew(draw(nullptr));
  bool IsSkipped = At.WasSkipped && !Changed;
  if (Options.judges(passOf(At)))
    Reporter.passed(passOf(At), IsSkipped ? Passage::Skipped
                                : WasBroken || LiveSetsFailed || EngineFailed ||
                                        CameUntracked
                                    ? Passage::Obscured
                                    : Passage::Judged);
  judgeProof(MF, At, Changed);
  if (Options.Illustrate && Current)
    // Both sides of a drawing must number registers alike.
    Previous = At.Pass.empty() && Spelling ? Captures.capture(MF).Code
                                           : Current->Captured.Code;
  if (At.Waits)
    Current.reset();
}

void FunctionJudge::judgePair(const MachineFunction &MF,
                              const ProofSide &Before, StringRef Pass) {
  Previous = Before.Code;
  Reporter.enter(Stage::Prover, Pass);
  provePass(Pass, Before, proofSide(MF, {}), /*BeforeIsBroken=*/false, Options,
            *this);
}

void FunctionJudge::found(reports::Finding F) {
  FoundError |= F.isError();
  if (Options.Illustrate && (F.At || F.isError()))
    F.Picture = draw(&F);
  Reporter.found(std::move(F));
}

reports::Drawing FunctionJudge::draw(const reports::Finding *About) {
  Version &Now = current(*Subject);
  Scene What{Previous.get(), Now.Truth};
  std::optional<IntervalClaim> OfLLVM, OfEngine;
  // Analyses that a pass has left stale may point to erased code, so they are
  // read only where they have been judged.
  if (Now.Intervals)
    What.LLVM = &*Now.Intervals;
  else if (Place.Intervals && !Options.DrawBefore.empty())
    What.LLVM = &OfLLVM.emplace(claimIntervals(*Place.Intervals, Now.Captured));
  if (Now.Truth.code().TracksLiveness && Now.Truth.neededAtEntry().empty())
    What.Engine =
        &OfEngine.emplace(claimEngineIntervals(*Subject, Now.Captured));
  reports::Drawing D = About ? drawFinding(What, *About) : drawFunction(What);
  D.Pass = About ? About->Pass : passOf(Place).str();
  return D;
}

FunctionJudge::Version &FunctionJudge::current(const MachineFunction &MF) {
  return Current ? *Current : Current.emplace(Captures.capture(MF));
}

bool FunctionJudge::mayBlame(const Checkpoint &At) const {
  return !WasBroken && Options.judges(passOf(At));
}

void FunctionJudge::judgeLiveness(const MachineFunction &MF,
                                  const Checkpoint &At, bool Changed) {
  if (Changed)
    judgeText(MF, At);
  // No analysis can be right about code that contradicts itself.
  if (!TextIsBroken) {
    if (Changed)
      judgeLiveSets(MF, At);
    Changed |= judgeAnalyses(MF, At);
    judgeEngineIntervals(MF, At);
  }
  if (!Changed)
    return;

  // The verifier goes last, since it can crash on what the oracle explains.
  if (WasBroken && (TextIsBroken || ClaimsAreBroken))
    return;
  if (std::optional<reports::Finding> Skipped = tooLargeToVerify(MF)) {
    Skipped->Pass = passOf(At);
    if (!std::exchange(OutgrewVerifier, true))
      found(std::move(*Skipped));
    return;
  }
  Reporter.enter(Stage::Verifier, passOf(At));
  std::optional<reports::Finding> Complaint =
      runVerifier(MF, At.Analyses, CameWithSplitWebs);
  Reporter.enter(Stage::Oracle, passOf(At));
  Rejected = Complaint.has_value();
  if (Complaint && mayBlame(At)) {
    Complaint->Pass = passOf(At);
    found(std::move(*Complaint));
  }
}

void FunctionJudge::judgeText(const MachineFunction &MF, const Checkpoint &At) {
  Reference &Truth = current(MF).Truth;
  if (Options.LivenessDump && Options.judges(passOf(At))) {
    *Options.LivenessDump << "# " << MF.getName() << ": " << passOf(At) << '\n';
    dumpLiveness(Truth.code(), *Options.LivenessDump);
    Options.LivenessDump->flush();
  }
  judgeVirtRegs(Truth, Faults);
  judgePhysRegs(Truth.code(), Faults);
  HadUndefinedLanes = HadUndefinedLanes || Truth.mayReadUndefinedLanes();
  if (At.Pass.empty())
    CameWithSplitWebs = !judgeWebs(Truth, Faults);
  TextIsBroken = reportFaults(MF, At);
}

bool FunctionJudge::judgeAnalyses(const MachineFunction &MF,
                                  const Checkpoint &At) {
  if (!At.Intervals && !At.Variables)
    return std::exchange(ClaimsAreBroken, false);

  Version &Now = current(MF);
  Reporter.enter(Stage::Analyses, passOf(At));
  std::optional<IntervalClaim> Intervals;
  if (At.Intervals)
    Intervals = claimIntervals(*At.Intervals, Now.Captured);
  std::optional<std::vector<VariableClaim>> Variables;
  if (At.Variables)
    Variables = claimVariables(*At.Variables, Now.Captured);
  Reporter.enter(Stage::Oracle, passOf(At));
  if (Intervals == Now.Intervals && Variables == Now.Variables)
    return false;

  Now.Intervals = std::move(Intervals);
  Now.Variables = std::move(Variables);
  if (Now.Intervals)
    judgeIntervals(Now.Truth, *Now.Intervals,
                   {.Name = "LLVM", .KnowsUndefinedLanes = HadUndefinedLanes},
                   Faults);
  if (Now.Variables)
    judgeVariables(Now.Truth, *Now.Variables, Faults);
  ClaimsAreBroken = reportFaults(MF, At);
  return true;
}

/// The engine is asked wherever LLVM has an opinion, and about MIR as read.
void FunctionJudge::judgeEngineIntervals(const MachineFunction &MF,
                                         const Checkpoint &At) {
  if (EngineFailed || !(At.Intervals || At.Variables || At.Pass.empty()))
    return;
  Version &Now = current(MF);
  if (std::exchange(Now.EngineIsJudged, true) || Now.Truth.registers().empty())
    return;
  judgeIntervals(Now.Truth, claimEngineIntervals(MF, Now.Captured), Engine,
                 Faults);
  EngineFailed = reportFaults(MF, At);
}

void FunctionJudge::judgeLiveSets(const MachineFunction &MF,
                                  const Checkpoint &At) {
  Version &Now = current(MF);
  const Snapshot &S = Now.Truth.code();
  if (LiveSetsFailed || !S.TracksLiveness || !Now.Truth.registers().empty())
    return;
  LiveSetClaim Truth = referenceLiveSets(S);
  auto Judge = [&](auto Claim, const Claimant &Of) {
    oracle::judgeLiveSets(S, Truth, Claim(MF, Now.Captured), Of, Faults);
  };
  Judge(claimLivePhysRegs, {"LivePhysRegs"});
  Judge(claimLiveRegUnits, {"LiveRegUnits"});
  Judge(claimEngineLiveSets, Engine);
  LiveSetsFailed = reportFaults(MF, At);
}

bool FunctionJudge::reportFaults(const MachineFunction &MF,
                                 const Checkpoint &At) {
  std::vector<Fault> Found = Faults.take();
  if (mayBlame(At))
    for (const Fault &F : Found) {
      const Capture &C = current(MF).Captured;
      reports::Finding Described = describeFault(*C.Code, F);
      Described.Pass = passOf(At);
      if (At.Pass.empty() && F.Where.At && Spelling)
        Described.Line = lineOf(*C.Instrs[F.Where.At.Parent], *Spelling);
      found(std::move(Described));
    }
  return any_of(Found, [](const Fault &F) { return F.isError(); });
}

ProofSide FunctionJudge::proofSide(const MachineFunction &MF,
                                   const Checkpoint &At) {
  const Capture &C = current(MF).Captured;
  if (!Options.ProofsFail.empty())
    return {C.Code};
  return {C.Code, captureForProof(MF, C, At.Assignment)};
}

void FunctionJudge::judgeProof(const MachineFunction &MF, const Checkpoint &At,
                               bool Changed) {
  bool Proves = Options.proves(At.Pass);
  // An allocator's result is not in the text.
  if (Assigned.update(At.Assignment))
    Changed = true;
  if (Changed && !Proves && !At.Pass.empty() && Options.judges(At.Pass) &&
      Options.Prove)
    Reporter.leftUnproved(At.Pass);

  ProofSide Before = Proved;
  if (Changed)
    Proved = {};
  if (!Proves && !Options.proves(At.Next))
    return;
  Reporter.enter(Stage::Prover, Proves ? At.Pass : At.Next);
  if (!Proved.Code)
    Proved = proofSide(MF, At);
  if (Proves && Changed)
    provePass(At.Pass, Before, Proved, WasBroken, Options, *this);
  else if (Proves && !At.WasSkipped)
    Reporter.decided(At.Pass, {StepResult::Unchanged});
}

} // namespace regproof::harness
