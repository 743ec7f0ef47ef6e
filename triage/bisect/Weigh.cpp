#include "triage/bisect/Weigh.h"

using namespace llvm;
using namespace regproof::reports;

namespace regproof::triage {

static Finding unexplained(StringRef Pass, const Twine &Why) {
  return {.Is = Kind::Unproved,
          .Level = Severity::Note,
          .Rule = TestRule.str(),
          .Pass = Pass.str(),
          .Message = ("not proved: the test fails, " + Why).str(),
          .IsDemanded = true};
}

static bool isProved(const Report &R, const std::string &Pass) {
  Tally Steps = R.totals().Proofs[Pass];
  return Steps.changed() && Steps.Proved == Steps.total();
}

static Finding findingFor(const Bisection &Guilty, const Report &Judged,
                          std::vector<std::string> &Verdict) {
  if (Guilty.Is == Bisection::Indispensable)
    return unexplained("backend", "through a pass that cannot be switched off");
  if (Guilty.Is == Bisection::MiddleEnd) {
    Verdict.emplace_back(
        "regproof does not judge the middle end. Undefined behaviour in the "
        "program often looks like this: try -fsanitize=undefined,address.");
    return unexplained("middle-end", "through the optimizer of the IR");
  }
  const std::string &Pass = Guilty.Passes.back();
  if (Guilty.Is == Bisection::MachinePass && isProved(Judged, Pass)) {
    Verdict.push_back("But " + Pass +
                      " is proved right there. It only exposes a fault of a "
                      "later pass, or undefined behaviour in the program.");
    return unexplained(Pass, "although this step is proved");
  }
  Verdict.push_back("The test is the only evidence. Undefined behaviour in the "
                    "program, if " +
                    Pass + " exposed it, would look the same.");
  return {.Is = Kind::Miscompile,
          .Rule = TestRule.str(),
          .Pass = Pass,
          .Message = "the test fails once this pass has run, and not before"};
}

void weighTest(const Bisection &Guilty, Report &Judged,
               std::vector<std::string> &Verdict) {
  if (Guilty.Is == Bisection::NoBuild) {
    if (!Judged.count(Severity::Error))
      Judged.Problems.push_back(
          {Guilty.Origin.File, 0, "the program could not be built to test it"});
    return;
  }
  // A later pass's wrong flag is no reason to let off the one that is named.
  if (any_of(Judged.Findings, [&](const Finding &F) {
        return F.isError() &&
               (F.Is == Kind::Miscompile || Guilty.Passes.empty() ||
                is_contained(Guilty.Passes, F.Pass));
      }))
    return;

  harness::Record Own;
  Own.found(findingFor(Guilty, Judged, Verdict));
  Report Added;
  Own.moveTo(Added, Guilty.Origin);
  Judged.Findings.insert(Judged.Findings.begin(), Added.Findings.front());
  if (Guilty.Is == Bisection::MiddleEnd)
    Judged.Targets = std::move(Added.Targets);
}

} // namespace regproof::triage
