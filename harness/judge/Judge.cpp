#include "harness/judge/Judge.h"
#include "harness/judge/Proofs.h"
#include "prover/lower/Lower.h"
#include "llvm/CodeGen/MachineFunction.h"

using namespace llvm;

namespace regproof::harness {

void FunctionJudge::judge(const MachineFunction &MF, const Checkpoint &At) {
  // GlobalISel has given up, and SelectionDAG is about to start afresh.
  if (MF.empty() || MF.getProperties().hasProperty(
                        MachineFunctionProperties::Property::FailedISel))
    return;
  Passes.push_back(At.Pass);
  Versions.turnTo(MF);
  Out.turnTo(At);
  if (!Options.DrawBefore.empty()) {
    if (At.Next == Options.DrawBefore)
      Out.drawInputAt(At);
    return;
  }
  // The state before a pass is judged too, or the pass might get the blame.
  StringRef Pass = passOf(At);
  if (!Options.judges(Pass) && !Options.judges(At.Next))
    return;

  Out.enter(Stage::Oracle, Pass);
  const SourceSpelling *Names = At.Pass.empty() ? Spelling : nullptr;
  bool Changed = Versions.update(Names);
  Liveness.judge(At, Changed);
  if (Options.judges(Pass)) {
    if (Options.DrawChanges && (Changed || !Options.OnlyPasses.empty()))
      Out.drawResultOf(Pass);
    if (Liveness.healthBefore().isBroken() && !hasFoundError())
      Out.found({.Is = reports::Kind::LiveIn,
                 .Level = reports::Severity::Warning,
                 .Rule = "broken-before",
                 .Pass = Pass.str(),
                 .Message =
                     "liveness cannot be judged: the function was broken "
                     "before this pass, at a step that is not judged"});
    Out.passed(Pass, passage(At, Changed));
  }
  judgeProof(At, Changed);
  // While a function waits, so do all of its module, and memory counts.
  if (At.Waits && !Options.Illustrate && !Options.proves(At.Next))
    Out.setBefore({});
  else if (Versions.isCaptured())
    Out.setBefore(Versions.current().Captured);
  if (At.Waits)
    Versions.release();
}

void FunctionJudge::judgePair(const ProofSide &Before, StringRef Pass) {
  Out.setBefore({Before.Code});
  if (Options.DrawChanges)
    Out.drawResultOf(Pass);
  Out.enter(Stage::Prover, Pass);
  ProofSide After = proofSide({});
  if (After.Subject && Options.Proofs.Confirm)
    makeRunnable(*After.Subject, Versions.function(),
                 Versions.current().Captured);
  provePass(Pass, Before, After, /*BeforeIsBroken=*/false, Options, Out);
}

Passage FunctionJudge::passage(const Checkpoint &At, bool Changed) const {
  if (At.WasSkipped && !Changed)
    return Passage::Skipped;
  return Liveness.healthBefore().showsEveryError() &&
                 Liveness.health().showsEveryError()
             ? Passage::Judged
             : Passage::Obscured;
}

ProofSide FunctionJudge::proofSide(const Checkpoint &At) {
  const oracle::Capture &C = Versions.current().Captured;
  if (!Options.ProofsFail.empty())
    return {C.Code};
  return {C.Code, captureForProof(Versions.function(), C, At.Assignment),
          &Liveness.undefined()};
}

void FunctionJudge::judgeProof(const Checkpoint &At, bool Changed) {
  bool WasSelected = IsSelected;
  if (!IsSelected && Changed)
    IsSelected = prover::isSelected(*Versions.current().Captured.Code);
  bool Proves =
      Options.proves(At.Pass) && (WasSelected || Options.insistsOn(At.Pass));
  // An allocator's result is not in the text.
  if (Assigned.update(At.Assignment))
    Changed = true;
  if (Changed && !Proves && !At.Pass.empty() && Options.judges(At.Pass) &&
      Options.Prove)
    Out.leftUnproved(At.Pass);

  ProofSide Before = Proved;
  if (Changed)
    Proved = {};
  if (!Proves &&
      !(Options.proves(At.Next) && (IsSelected || Options.insistsOn(At.Next))))
    return;
  Out.enter(Stage::Prover, Proves ? At.Pass : At.Next);
  bool Runnable = (Changed && Options.keepsRunnable(At.Pass)) ||
                  Options.keepsRunnable(At.Next);
  if (!Proved.Code)
    Proved = proofSide(At);
  if (Runnable && Proved.Subject)
    makeRunnable(*Proved.Subject, Versions.function(),
                 Versions.current().Captured, At.Assignment);
  if (!Proves || objectToUnmended(Passes, Changed, Proved, Options, Out))
    return;
  if (Changed)
    provePass(At.Pass, Before, Proved, Liveness.healthBefore().isBroken(),
              Options, Out);
  else if (!At.WasSkipped)
    Out.decided(At.Pass, {StepResult::Unchanged});
}

} // namespace regproof::harness
