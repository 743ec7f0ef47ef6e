#include "harness/judge/Proofs.h"
#include "harness/judge/Describe.h"
#include "harness/judge/Identity.h"
#include "harness/passes/Table.h"
#include "harness/proof/Assembly.h"
#include "harness/proof/Explain.h"
#include "harness/proof/TryOut.h"
#include "prover/legal/Objection.h"

using namespace llvm;
using regproof::reports::Finding;

namespace regproof::harness {

static Finding unproved(StringRef Rule, const Twine &Reason) {
  return {.Is = reports::Kind::Unproved,
          .Level = reports::Severity::Note,
          .Rule = Rule.str(),
          .Message = ("not proved: " + Reason).str()};
}

static Finding describe(const ProofResult &Result, const ProofSide &Before,
                        const ProofSide &After) {
  Finding F = Result.Verdict != ProofResult::Refuted
                  ? unproved(Result.Rule, Result.Message)
                  : Finding{.Is = reports::Kind::Miscompile,
                            .Rule = Result.Rule,
                            .Message = Result.Message};
  if (F.isError())
    F.Cause = causeOfDifference(*Before.Code, Result.Before, *After.Code,
                                Result.After);
  F.Confirmed = Result.Confirmed;
  F.IsTested = Result.Verdict == ProofResult::Tested;
  if (F.IsTested)
    F.Message = "tested, but " + F.Message;
  F.Path = Result.Path;
  if (Result.After)
    F.At = excerptOf(*After.Code, Result.After);
  if (Result.Before)
    F.Notes.push_back(
        {"before:", excerptOf(*Before.Code, Result.Before), /*IsBefore=*/true});
  if (Result.FailsAt)
    F.Notes.push_back({"the proof fails at this read",
                       excerptOf(*After.Code, Result.FailsAt)});
  for (const std::string &Note : Result.Notes)
    F.Notes.push_back({Note});
  return F;
}

static void conclude(StringRef Pass, Finding F, const ProofResult &Proof,
                     const JudgeOptions &Options, Listener &Reporter) {
  StepResult Result{F.isError()  ? StepResult::Refuted
                    : F.IsTested ? StepResult::Tested
                                 : StepResult::Unknown,
                    Proof.NeededZ3, Proof.WasRun};
  F.Pass = Pass;
  // `prove` is asked for a proof, and for nothing less.
  F.IsDemanded = !F.isError() && Options.demands(Pass) &&
                 (!F.IsTested || Pass == reports::PairPass);
  Reporter.found(std::move(F));
  Reporter.decided(Pass, Result);
}

void leaveUnknown(StringRef Pass, StringRef Rule, const Twine &Reason,
                  const JudgeOptions &Options, Listener &Reporter) {
  conclude(Pass, unproved(Rule, Reason), {}, Options, Reporter);
}

bool objectToUnmended(ArrayRef<StringRef> Passes, bool Changed,
                      const ProofSide &After, const JudgeOptions &Options,
                      Listener &Reporter) {
  std::optional<prover::Objection> Why =
      After.Subject
          ? prover::findUnmended(After.Subject->Legality, Passes, Changed)
          : std::nullopt;
  if (!Why)
    return false;
  ProofResult Result{.Verdict = Why->Is == prover::Objection::Error
                                    ? ProofResult::Refuted
                                    : ProofResult::Unknown,
                     .Message = Why->Message,
                     .Rule = Why->Rule.str(),
                     .After = {Why->After}};
  conclude(Passes.back(), describe(Result, After, After), Result, Options,
           Reporter);
  return true;
}

/// For a target without a description. Register passes know no more of its
/// instructions than the prover does, but the others do.
static bool restsOnGuesses(const ProofResult &Result, StringRef Pass) {
  return Pass != reports::PairPass &&
         (!isRegisterPass(Pass) || Result.HasObjection) &&
         !(Result.Witness && Result.Witness->IsExact);
}

/// Such a step is run unasked. Runs of a larger function cost much more, and
/// reach less.
static bool isSmallSuspect(const ProofResult &Result, StringRef Pass,
                           const oracle::Snapshot &Before) {
  constexpr size_t MaxInstrs = 100;
  return Result.IsSuspect && !hasTrait(Pass, KnownPass::Presumes) &&
         Before.Instrs.size() <= MaxInstrs;
}

/// A step whose proof lacks only what undefined bits do is no suspect.
static bool deservesLongRuns(const ProofResult &Result) {
  return Result.Verdict == ProofResult::Unknown &&
         Result.Rule != "undefined-read-twice";
}

static bool isRun(const ProofResult &Result, StringRef Pass,
                  const oracle::Snapshot &Before, const JudgeOptions &Options) {
  if (Result.Verdict == ProofResult::Proved)
    return Options.Runs == JudgeOptions::RunAll;
  return Result.Verdict == ProofResult::Refuted || Result.AsksAssembler ||
                 isSmallSuspect(Result, Pass, Before)
             ? Options.Proofs.Confirm
             : Options.runs(Pass);
}

void provePass(StringRef Pass, const ProofSide &Before, const ProofSide &After,
               bool BeforeIsBroken, const JudgeOptions &Options,
               Listener &Reporter) {
  if (!Options.ProofsFail.empty())
    return leaveUnknown(Pass, "prover-failed", Options.ProofsFail, Options,
                        Reporter);
  if (!Before.Subject)
    return leaveUnknown(Pass, "no-before",
                        "there was no machine code before this pass", Options,
                        Reporter);

  // A register pass is nearly always proved, so one that is not is suspect.
  ProofOptions How = Options.Proofs;
  How.IsThorough = isRegisterPass(Pass) || Options.insistsOn(Pass) ||
                   Pass == reports::PairPass;
  How.Refute = !hasTrait(Pass, KnownPass::OnElements);
  How.Undefined = Before.Undefined;
  ProofResult Result = proveStep(Before.Subject, *After.Subject, How);
  bool Runs = isRun(Result, Pass, *Before.Code, Options);
  if (Runs && !BeforeIsBroken && isWorthRunning(Result)) {
    bool IsPair = Pass == reports::PairPass;
    if (IsPair || Options.keepsRunnable(Pass))
      tryOut(Result, *Before.Subject, *After.Subject, IsPair ? "" : Pass,
             (How.IsThorough || isSmallSuspect(Result, Pass, *Before.Code)) &&
                 deservesLongRuns(Result));
    else
      Reporter.wantsRun(Pass);
  }
  if (!BeforeIsBroken)
    checkAssembles(Result, *Before.Subject, *After.Subject);
  if (Result.Verdict == ProofResult::Proved)
    return Reporter.decided(
        Pass, {StepResult::Proved, Result.NeededZ3, Result.WasRun});
  if (Result.Verdict == ProofResult::Refuted && BeforeIsBroken)
    return leaveUnknown(Pass, "broken-before",
                        "the two sides differ, but the function was already "
                        "broken before this pass",
                        Options, Reporter);
  if (Result.Verdict == ProofResult::Refuted && Result.Witness &&
      Result.Confirmed != true && hasTrait(Pass, KnownPass::Presumes))
    return leaveUnknown(Pass, "not-reproduced",
                        "the sides differ, but the pass relies on more than "
                        "the model shows, such as signext",
                        Options, Reporter);
  if (Result.Verdict == ProofResult::Refuted &&
      After.Subject->IsOfGenericTarget && restsOnGuesses(Result, Pass))
    return leaveUnknown(Pass, "undescribed",
                        "the sides differ, but only by what the prover guesses "
                        "of the target's instructions",
                        Options, Reporter);
  conclude(Pass, describe(Result, Before, After), Result, Options, Reporter);
}

} // namespace regproof::harness
