#include "fuzz/trial/Fuzzer.h"
#include "fuzz/trial/Midway.h"
#include "fuzz/trial/Recovery.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace regproof::fuzz {

Fuzzer::Fuzzer(std::unique_ptr<Sandbox> Owned, PlanOptions Given,
               ArrayRef<KnownCause> Causes, MutableArrayRef<uint8_t> Counters)
    : Box(std::move(Owned)), Options(std::move(Given)),
      // The engine is ours, and must take whatever is valid.
      Known(*Box, Options.At == Aim::Exotic || Options.EngineOnly),
      Maker(Known), Helm(Causes, Known.TII),
      Run(*Box, [this](MachineFunction &MF, const harness::Checkpoint &At) {
        watch(MF, At);
      }) {
  if (Options.At == Aim::Passes)
    Options.Places = cantFail(placesOfProvedPasses(Box->machine()));
  if (!Counters.empty())
    Guide.emplace(Counters);
  resetTally();
  EnableStatistics(/*DoPrintOnExit=*/false);
}

std::string Fuzzer::mutate(StringRef Input, uint64_t Seed) {
  Random Dice(Seed);
  bool IsNew = Dice.percent(Options.At == Aim::Midway ? 20 : 60);
  uint64_t Next = Dice.next();
  if (Options.At == Aim::Midway) {
    std::string Case = IsNew ? "" : makeMidwayCase(*Box, Input, Next);
    return Case.empty()
               ? makeMidwayCase(*Box, Run.modules().generate(Next), Next)
               : Case;
  }
  if (Options.At == Aim::IR)
    return IsNew ? Run.modules().generate(Next, Helm.wantedFromIR(Dice))
                 : Run.modules().mutate(Input, Next);
  Avoidance Avoid = Helm.avoidance(Dice);
  return IsNew ? Maker.generate(Next, Avoid) : Maker.mutate(Input, Next, Avoid);
}

std::string Fuzzer::crossOver(StringRef Input, StringRef Donor, uint64_t Seed) {
  // libFuzzer asks for this half the time, and it reads two functions.
  constexpr unsigned OneIn = 5;
  return Options.At == Aim::IR || Options.At == Aim::Midway || Seed % OneIn
             ? mutate(Donor, Seed)
             : Maker.crossOver(Input, Donor, Seed);
}

void Fuzzer::watch(MachineFunction &MF, const harness::Checkpoint &At) {
  // From IR, a function first shows after instruction selection.
  if (Guide)
    Guide->observe(MF, Has ? At.Pass : "");
  if (!Has)
    Has = triage::traitsOf(MF);
}

std::string fileOf(const Sandbox &Box, StringRef Body, const Recipe &How) {
  return "# RUN: llc " + join(How.arguments(), " ") + "\n" + Box.file(Body);
}

std::string fileOf(StringRef Text) { return "; RUN: llc\n" + Text.str(); }

/// Users may put any text into a corpus, and the stages take it to be valid.
std::optional<Plan> Fuzzer::planFor(StringRef Input) const {
  std::optional<Plan> Made;
  mishapOf([&] { Made = makePlan(Known, Input, Options); });
  return Made;
}

std::string Fuzzer::midwayCase(StringRef Input) const {
  return isMidwayCase(Input) ? Input.str()
                             : makeMidwayCase(*Box, Input, xxh3_64bits(Input));
}

std::vector<std::string> Fuzzer::files(StringRef Input) const {
  if (Options.At == Aim::IR)
    return {fileOf(Input)};
  if (Options.At == Aim::Midway)
    return {midwayCase(Input)};
  std::vector<std::string> Files;
  if (std::optional<Plan> Made = planFor(Input))
    for (const Recipe &How : Made->Recipes)
      Files.push_back(fileOf(*Box, Made->Body, How));
  return Files;
}

bool Fuzzer::record(Runner::TrialResult Result,
                    function_ref<std::string()> File,
                    std::vector<FailedCase> &Found) {
  if (!Result.IsValid)
    return false;
  if (const reports::Finding *Error = Result.firstError()) {
    // That IR shows a known fault is news.
    std::string Symptom =
        (Options.At == Aim::IR ? FromIR.str() : "") + symptomOf(*Error);
    // Between selection and the guilty pass, a function may gain any trait.
    bool IsRepeat = Helm.noteIfRepeat(
        Symptom, Options.At == Aim::IR ? ~triage::Traits() : *Has);
    Found.push_back({*Error, File(), Symptom, IsRepeat});
  } else {
    for (const reports::Finding &F : Result.Found.Findings)
      if (F.Is == reports::Kind::Unproved && F.Rule != "no-before")
        Found.push_back({F, File(), symptomOf(F)});
  }
  Result.Found.Findings.clear();
  Counts.merge(std::move(Result.Found));
  return true;
}

std::vector<FailedCase> Fuzzer::test(StringRef Input) {
  Has.reset();
  std::vector<FailedCase> Found;
  bool IsValid = false;
  if (Options.At == Aim::IR)
    IsValid =
        record(Run.runBackend(Input), [&] { return fileOf(Input); }, Found);
  else if (Options.At == Aim::Midway) {
    std::string Case = midwayCase(Input);
    IsValid = record(Run.runFile(Case), [&] { return Case; }, Found);
  } else if (std::optional<Plan> Made = planFor(Input))
    IsValid = all_of(Made->Recipes, [&](const Recipe &How) {
      return record(
          Run.run(Made->Body, How),
          [&] { return fileOf(*Box, Made->Body, How); }, Found);
    });

  reports::Campaign &Sum = *Counts.Fuzzed;
  reports::AimShare &Share = Sum.Aims[name(Options.At).str()];
  ++Sum.Executions;
  ++Share.Cases;
  Sum.Invalid += !IsValid;
  Share.Errors +=
      any_of(Found, [](const FailedCase &C) { return C.Seen.isError(); });
  Share.Repeats += any_of(Found, std::mem_fn(&FailedCase::IsRepeat));
  for (auto [Id, Count] : enumerate(TraitCounts))
    Count += Has && (*Has)[Id];
  return Found;
}

void Fuzzer::resetTally() {
  Counts = {};
  Counts.Fuzzed.emplace();
  TraitCounts = {};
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
