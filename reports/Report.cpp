#include "reports/Report.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Chrono.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace regproof::reports {

Tally &Tally::operator+=(const Tally &Other) {
  Proved += Other.Proved;
  Refuted += Other.Refuted;
  Unknown += Other.Unknown;
  Tested += Other.Tested;
  Run += Other.Run;
  auto Add = [](std::optional<uint64_t> &Sum, std::optional<uint64_t> More) {
    Sum = Sum && More ? std::optional(*Sum + *More) : std::nullopt;
  };
  Add(Unchanged, Other.Unchanged);
  Add(NeededZ3, Other.NeededZ3);
  return *this;
}

Totals &Totals::operator+=(const Totals &Other) {
  Functions += Other.Functions;
  EndToEnd += Other.EndToEnd;
  ProvedEndToEnd += Other.ProvedEndToEnd;
  for (const auto &[Pass, More] : Other.Proofs)
    Proofs[Pass] += More;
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
  for (const auto &[Name, Share] : Other.Aims) {
    AimShare &Sum = Aims[Name];
    Sum.Cases += Share.Cases;
    Sum.Seconds += Share.Seconds;
    Sum.Errors += Share.Errors;
    Sum.Repeats += Share.Repeats;
  }
  SecondsReducing += Other.SecondsReducing;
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

bool Report::isInconclusive() const {
  return !Compared && any_of(Findings, std::mem_fn(&Finding::IsDemanded));
}

StringRef Report::verdict() const {
  return isIncomplete()     ? "incomplete"
         : fails()          ? "failed"
         : isInconclusive() ? "inconclusive"
                            : "passed";
}

void Report::stamp() {
  Date = formatv("{0:%Y-%m-%d}", sys::toUtcTime(std::time(nullptr)));
  LLVMVersions = {LLVM_VERSION_STRING};
}

/// A complaint of the verifier has a colon here, and its death has none.
static bool endedItsFunction(const Finding &F) {
  return F.isDeath() || StringRef(F.Message).starts_with("LLVM's verifier ");
}

void Report::addUnmetRequests() {
  // A file that failed, or a pass that died, is why nothing after it happened.
  if (!Problems.empty())
    return;
  auto Add = [&](const Twine &Message) {
    Problems.push_back({"", 0, Message.str()});
  };
  for (const auto &[Name, Is] : AskedFunctions)
    if (Is != Fate::Done)
      Add((totals().Functions ? "" : "nothing was checked: ") +
          Twine("no input defines a function '") + Name + "'");
  if (!totals().Functions || any_of(Findings, endedItsFunction))
    return;
  for (const auto &[Name, Is] : AskedPasses)
    if (Is != Fate::Done && Name == AnyEnginePass)
      Add("--engine had nothing to replace: neither PHI elimination nor the "
          "coalescer ran");
    else if (Is == Fate::Unknown)
      Add("unknown pass '" + Name + "'");
    else if (Is == Fate::Absent)
      Add("pass '" + Name +
          "' never ran on machine code: the pipeline does not have it");
    else if (Is == Fate::Skipped)
      Add("pass '" + Name +
          "' skipped every function, because of optnone or -opt-bisect-limit");
}

void Report::merge(Report Other) {
  for (const auto &[Target, Part] : Other.Targets)
    Targets[Target] += Part;
  if (Other.Fuzzed)
    (Fuzzed ? *Fuzzed : Fuzzed.emplace()) += *Other.Fuzzed;
  move(Other.Findings, std::back_inserter(Findings));
  move(Other.Problems, std::back_inserter(Problems));
  move(Other.Drawings, std::back_inserter(Drawings));
  Date = std::max(Date, Other.Date);
  LLVMVersions.merge(Other.LLVMVersions);
  Inputs.merge(Other.Inputs);
  Shards.merge(Other.Shards);
  Remarks.merge(Other.Remarks);
  for (auto &[Cleared, Functions] : Other.Checked)
    Checked[Cleared].merge(Functions);
  for (auto Asked : {&Report::AskedFunctions, &Report::AskedPasses})
    for (const auto &[Name, Is] : Other.*Asked)
      (this->*Asked)[Name] = std::max((this->*Asked)[Name], Is);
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
  // Functions go by rank, file and line, or by name where there are no lines.
  std::multimap<std::tuple<unsigned, StringRef, unsigned>,
                std::vector<Finding> *>
      ByLine;
  for (auto &[Key, Group] : Groups)
    ByLine.insert(
        {{Group.front().Rank, Key.first, Group.front().Line}, &Group});
  for (std::vector<Finding> *Group : make_second_range(ByLine))
    move(*Group, std::back_inserter(Findings));
  sort(Problems);
  Problems.erase(unique(Problems), Problems.end());
}

} // namespace regproof::reports
