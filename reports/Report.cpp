#include "reports/Report.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace regproof::reports {

Totals &Totals::operator+=(const Totals &Other) {
  Functions += Other.Functions;
  for (const auto &[Pass, More] : Other.Proofs) {
    Tally &Sum = Proofs[Pass];
    Sum.Proved += More.Proved;
    Sum.Refuted += More.Refuted;
    Sum.Unknown += More.Unknown;
  }
  LivenessOnly.insert(Other.LivenessOnly.begin(), Other.LivenessOnly.end());
  return *this;
}

Campaign &Campaign::operator+=(const Campaign &Other) {
  Executions += Other.Executions;
  Invalid += Other.Invalid;
  for (const auto &[Name, Count] : Other.Traits)
    Traits[Name] += Count;
  for (const auto &[Name, Count] : Other.Transformations)
    Transformations[Name] += Count;
  return *this;
}

Totals Report::totals() const {
  Totals Sum;
  for (const Totals &Part : make_second_range(Targets))
    Sum += Part;
  return Sum;
}

unsigned Report::count(Severity Level) const {
  return count_if(Findings, [&](const Finding &F) { return F.Level == Level; });
}

void Report::merge(Report Other) {
  for (const auto &[Target, Part] : Other.Targets)
    Targets[Target] += Part;
  if (Other.Fuzzed)
    (Fuzzed ? *Fuzzed : Fuzzed.emplace()) += *Other.Fuzzed;
  move(Other.Findings, std::back_inserter(Findings));
  move(Other.Problems, std::back_inserter(Problems));
}

} // namespace regproof::reports
