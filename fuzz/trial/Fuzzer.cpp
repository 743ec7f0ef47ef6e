#include "fuzz/trial/Fuzzer.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace regproof::fuzz {

Fuzzer::Fuzzer(std::unique_ptr<Sandbox> Owned, PlanOptions Options,
               MutableArrayRef<uint8_t> Counters)
    : Box(std::move(Owned)), Options(std::move(Options)), Known(*Box),
      Maker(Known),
      Run(*Box, [this](MachineFunction &MF, const harness::Checkpoint &At) {
        watch(MF, At);
      }) {
  if (!Counters.empty())
    Guide.emplace(Counters);
  Counts.Fuzzed.emplace();
  EnableStatistics(/*DoPrintOnExit=*/false);
}

void Fuzzer::watch(MachineFunction &MF, const harness::Checkpoint &At) {
  if (Guide)
    Guide->observe(MF, At.Pass);
  if (!std::exchange(IsNewCase, false))
    return;
  triage::Traits Has = triage::traitsOf(MF);
  for (auto [Id, Count] : enumerate(TraitCounts))
    Count += Has[Id];
}

std::string fileOf(const Sandbox &Box, StringRef Body, const Recipe &How) {
  return "# RUN: llc " + join(How.arguments(), " ") + "\n" + Box.file(Body);
}

std::vector<std::string> Fuzzer::files(StringRef Input) const {
  std::vector<std::string> Files;
  if (std::optional<Plan> Made = makePlan(Known, Input, Options))
    for (const Recipe &How : Made->Recipes)
      Files.push_back(fileOf(*Box, Made->Body, How));
  return Files;
}

std::vector<FailedCase> Fuzzer::test(StringRef Input) {
  ++Counts.Fuzzed->Executions;
  IsNewCase = true;
  std::optional<Plan> Made = makePlan(Known, Input, Options);
  Counts.Fuzzed->Invalid += !Made;
  if (!Made)
    return {};

  std::vector<FailedCase> Found;
  for (const Recipe &How : Made->Recipes) {
    Runner::TrialResult Result = Run.run(Made->Body, How);
    if (!Result.IsValid) {
      ++Counts.Fuzzed->Invalid;
      break;
    }
    auto Error =
        find_if(Result.Found.Findings, std::mem_fn(&reports::Finding::isError));
    if (Error != Result.Found.Findings.end())
      Found.push_back({std::move(*Error), fileOf(*Box, Made->Body, How)});
    Result.Found.Findings.clear();
    Counts.merge(std::move(Result.Found));
  }
  return Found;
}

reports::Report Fuzzer::tally() const {
  reports::Report R = Counts;
  // Apart from real code, whose rates can be compared from run to run.
  reports::Totals Sum = R.totals();
  Sum.Functions = R.Fuzzed->Executions - R.Fuzzed->Invalid;
  R.Targets = {{Box->dialect().Name.str() + " (generated)", Sum}};
  for (auto [Id, Count] : enumerate(TraitCounts))
    R.Fuzzed->Traits[triage::traitName(Id).str()] = Count;
  // An LLVM with assertions counts too, under some of the same names. Only this
  // form of the statistics says whose each is.
  std::string Text;
  raw_string_ostream OS(Text);
  PrintStatisticsJSON(OS);
  json::Value All = cantFail(json::parse(Text));
  for (const auto &[Key, Count] : *All.getAsObject())
    if (auto [Owner, Name] = StringRef(Key).split('.');
        Owner.starts_with("regproof-"))
      R.Fuzzed->Transformations[Name.str()] = *Count.getAsUINT64();
  return R;
}

} // namespace regproof::fuzz
