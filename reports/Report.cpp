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

unsigned Report::newErrors() const {
  return count_if(Findings, std::mem_fn(&Finding::isNewError));
}

bool Report::fails() const {
  return newErrors() ||
         (Compared && any_of(Compared->Rates, std::mem_fn(&RateChange::fell)));
}

void Report::merge(Report Other) {
  for (const auto &[Target, Part] : Other.Targets)
    Targets[Target] += Part;
  if (Other.Fuzzed)
    (Fuzzed ? *Fuzzed : Fuzzed.emplace()) += *Other.Fuzzed;
  move(Other.Findings, std::back_inserter(Findings));
  move(Other.Problems, std::back_inserter(Problems));
  move(Other.Drawings, std::back_inserter(Drawings));
  Inputs.merge(Other.Inputs);
  Shards.merge(Other.Shards);
}

void Report::normalize() {
  // One function's findings stay in the order of its passes.
  std::map<std::pair<std::string, std::string>, std::vector<Finding>> Groups;
  for (Finding &F : std::exchange(Findings, {})) {
    std::vector<Finding> &Group = Groups[{F.File, F.Function}];
    if (none_of(Group, [&](const Finding &Other) {
          return Other.Fingerprint == F.Fingerprint && Other.Replay == F.Replay;
        }))
      Group.push_back(std::move(F));
  }
  // Functions go by line, or by name where there are no lines.
  std::multimap<std::pair<StringRef, unsigned>, std::vector<Finding> *> ByLine;
  for (auto &[Key, Group] : Groups)
    ByLine.insert({{Key.first, Group.front().Line}, &Group});
  for (std::vector<Finding> *Group : make_second_range(ByLine))
    move(*Group, std::back_inserter(Findings));
  sort(Problems);
  Problems.erase(unique(Problems), Problems.end());
}

} // namespace regproof::reports
