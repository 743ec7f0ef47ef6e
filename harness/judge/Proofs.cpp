#include "harness/judge/Proofs.h"
#include "harness/judge/Describe.h"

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
  Finding F = Result.Verdict == ProofResult::Unknown
                  ? unproved(Result.Rule, Result.Message)
                  : Finding{.Is = reports::Kind::Miscompile,
                            .Rule = Result.Rule,
                            .Message = Result.Message};
  F.Confirmed = Result.Confirmed;
  F.Path = Result.Path;
  if (Result.After)
    F.At = excerptOf(*After.Code, Result.After);
  if (Result.Before)
    F.Notes.push_back(
        {"before:", excerptOf(*Before.Code, Result.Before), /*IsBefore=*/true});
  for (const std::string &Note : Result.Notes)
    F.Notes.push_back({Note});
  return F;
}

static void conclude(StringRef Pass, Finding F, Listener &Reporter) {
  Reporter.decided(Pass, F.isError() ? Verdict::Refuted : Verdict::Unknown);
  F.Pass = Pass;
  Reporter.found(std::move(F));
}

void leaveUnknown(StringRef Pass, StringRef Rule, const Twine &Reason,
                  Listener &Reporter) {
  conclude(Pass, unproved(Rule, Reason), Reporter);
}

void provePass(StringRef Pass, const ProofSide &Before, const ProofSide &After,
               bool BeforeIsBroken, const JudgeOptions &Options,
               Listener &Reporter) {
  if (!Options.ProofsFail.empty())
    return leaveUnknown(Pass, "prover-failed", Options.ProofsFail, Reporter);
  if (!Before.Subject)
    return leaveUnknown(Pass, "no-before",
                        "there was no machine code before this pass", Reporter);

  ProofResult Result =
      proveStep(Pass, Before.Subject, *After.Subject, Options.Proofs);
  if (Result.Verdict == ProofResult::Proved)
    return Reporter.decided(Pass, Verdict::Proved);
  if (Result.Verdict == ProofResult::Refuted && BeforeIsBroken)
    return leaveUnknown(Pass, "broken-before",
                        "the two sides differ, but the function was already "
                        "broken before this pass",
                        Reporter);
  conclude(Pass, describe(Result, Before, After), Reporter);
}

} // namespace regproof::harness
