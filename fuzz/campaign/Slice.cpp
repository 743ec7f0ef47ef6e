#include "fuzz/campaign/Slice.h"
#include "fuzz/campaign/Stopwatch.h"
#include "fuzz/trial/Fuzzer.h"
#include "host/Child.h"
#include "host/Scratch.h"
#include "reports/Formats.h"
#include "reports/Output.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace regproof::fuzz {

/// \returns how the binary died, with the last line of its log, or else
/// nothing.
static std::string runBinary(const CampaignOptions &Options, Aim At,
                             const host::Scratch &Work,
                             std::vector<std::string> ForLibFuzzer,
                             ArrayRef<std::string> Ours) {
  // A hang must not make the campaign overrun by much.
  unsigned Patience =
      Options.Runs ? 5 : std::clamp(Options.Seconds / 20, 2.0, 5.0);
  std::vector<std::string> Words{
      Options.Programs + "/regproof-fuzz-" + name(At).str(), "-max_len=32768",
      "-len_control=0", "-timeout=" + utostr(Patience), "-detect_leaks=0",
      "-reload=0",
      // Each step of a deeper mutation would be judged, but few are kept.
      "-mutate_depth=2", "-artifact_prefix=" + Work / ""};
  append_range(Words, ForLibFuzzer);
  Words.emplace_back("-ignore_remaining_args=1");
  Words.push_back("--target=" + Options.Out.Target);
  // libFuzzer may take half as long again to notice a timeout.
  Words.push_back("--stuck=" + utostr(2 * Patience + 2));
  Words.push_back("--artifacts=" + Work.path().str());
  append_range(Words, Options.Causes.Base.Spelled);
  append_range(Words, Ours);
  if (Options.EngineOnly)
    Words.emplace_back("--engine");
  if (!Options.Passes.empty())
    Words.push_back("-run-pass=" + join(Options.Passes, ","));

  std::string Death = host::runProgram(Words, Work / "log");
  if (Death.empty())
    return "";
  std::string Log = host::contentsOf(Work / "log");
  StringRef Last = StringRef(Log).rtrim();
  return Words.front() + " ended with " + Death + ": " +
         Last.substr(Last.rfind('\n') + 1).str();
}

/// Which of the passes killed the binary is found out when they are reduced.
static Error saveArtifact(const CampaignOptions &Options, Aim At,
                          StringRef Path) {
  Expected<std::unique_ptr<Sandbox>> Box =
      Sandbox::create(*targets::findDialect(Options.Out.Target));
  if (!Box)
    return Box.takeError();
  Fuzzer Again(std::move(*Box), {At, Options.EngineOnly, Options.Passes});
  for (const std::string &File : Again.files(host::contentsOf(Path)))
    if (Error E = saveCandidate(Options.Out.candidates(),
                                {CandidateSort::Death}, File))
      return E;
  return Error::success();
}

/// Each case once, and each symptom in turn. Runs reach more of a small one.
static std::vector<std::string> doubtsIn(StringRef Folder) {
  std::set<std::pair<unsigned, std::string>> ByTurn;
  StringMap<unsigned> Turns;
  StringSet<> Hashes;
  std::vector<std::string> All = testsIn(Folder);
  std::ranges::sort(All, {}, [](const std::string &Path) {
    return std::pair(host::contentsOf(Path).size(), Path);
  });
  for (const std::string &Path : All)
    if (auto [Symptom, Hash] = sys::path::filename(Path).split('.');
        Hashes.insert(Hash).second)
      ByTurn.insert({Turns[Symptom]++, Path});
  auto Paths = make_second_range(ByTurn);
  return {Paths.begin(), Paths.end()};
}

/// Runs both sides of the steps without a proof in the cases at \p Paths, for
/// as long as \p GoesOn, and counts in \p Tally those that agree.
static Error runDoubts(const CampaignOptions &Options,
                       ArrayRef<std::string> Paths, function_ref<bool()> GoesOn,
                       reports::Report &Tally) {
  harness::CheckOptions Check = Options.Causes.Base;
  Check.Timeout = std::min(Check.Timeout, 1.0);
  for (const std::string &Path : Paths) {
    if (!GoesOn())
      break;
    harness::Source File;
    reports::Report R;
    if (Error E = harness::readSource(Path).moveInto(File))
      return E;
    if (Error E = checkOrRun(File, Check).moveInto(R))
      return E;
    for (const auto &[Pass, Steps] : R.totals().Proofs)
      if (Steps.Tested && CandidateSort::of(Path).Is != CandidateSort::Repeat) {
        reports::Tally &Sum = Tally.Targets.begin()->second.Proofs[Pass];
        Sum.Tested = std::min(Sum.Unknown, Sum.Tested + Steps.Tested);
      }
    for (const reports::Finding &F : R.Findings)
      if (Error E = saveCandidate(
              Options.Out.candidates(),
              {CandidateSort::WrongCode,
               (File.Is == harness::Source::MIR ? "" : FromIR.str()) +
                   symptomOf(F)},
              File.Bytes))
        return E;
  }
  return Error::success();
}

/// Saves the case that ended the binary, and says in \p Tally that one did.
/// \returns whether there is any.
static Expected<bool> takeArtifact(const CampaignOptions &Options, Aim At,
                                   const host::Scratch &Work,
                                   reports::Report &Tally) {
  for (const std::string &Path : filesIn(Work.path())) {
    auto [Sort, Hash] = sys::path::filename(Path).split('-');
    if (!is_contained({"crash", "timeout", "oom"}, Sort))
      continue;
    if (Error E = saveArtifact(Options, At, Path))
      return E;
    // Or each later slice would die on it as it reads the corpus.
    (void)sys::fs::remove(Options.Out.corpus(At) + "/" + Hash);
    Tally.Remarks.insert(
        {Options.Out.Root, 0,
         ("the fuzz target of aim " + name(At) + " " +
          (Sort == "crash" ? "crashed"
           : Sort == "oom" ? "ran out of memory"
                           : "took too long") +
          " on a case, which is checked alone; the aim goes on")
             .str()});
    return true;
  }
  return false;
}

Expected<reports::Report> fuzzSlice(const CampaignOptions &Options,
                                    const SliceOrder &Order,
                                    ArrayRef<FiledBug> Open, unsigned Seed) {
  Stopwatch Clock;
  host::Scratch Work, Doubts;
  json::Array Causes;
  for (const FiledBug &Bug : Open)
    if (std::optional<KnownCause> Known = Bug.cause())
      Causes.push_back(*Known);
  if (Error E = reports::writeFile(
          Work / "causes.json",
          formatv("{0}", json::Value(std::move(Causes))).str()))
    return E;

  // Few of LLVM's steps lack a proof, but many of a user's pass may.
  double RunningShare = Options.Passes.empty() ? 0.05 : 0.3;
  std::string Death = runBinary(
      Options, Order.At, Work,
      {"-seed=" + utostr(Seed), "-prefer_small=0", Options.Out.corpus(Order.At),
       Options.Out.seeds(Order.At)},
      {formatv("--seconds={0:F3}", Order.Seconds * (1 - RunningShare)),
       "--cases=" + utostr(Order.Cases),
       "--candidates=" + Options.Out.candidates(),
       "--doubts=" + Doubts.path().str(), "--causes=" + Work / "causes.json",
       "--tally=" + Work / "tally.json"});
  if (Error E = Options.Out.checkRoom(Order.At))
    return E;

  reports::Report Tally;
  if (!Death.empty()) {
    Expected<bool> IsExplained = takeArtifact(Options, Order.At, Work, Tally);
    if (!IsExplained || !*IsExplained)
      return IsExplained ? createStringError(Death) : IsExplained.takeError();
  }
  Expected<reports::Report> Counted = reports::readReport(Work / "tally.json");
  if (!Counted)
    return Counted.takeError();
  Tally.merge(std::move(*Counted));

  unsigned Run = 0;
  constexpr unsigned CasesPerRun = 50;
  constexpr double SecondsPerRun = 0.25;
  if (Error E = runDoubts(
          Options, doubtsIn(Doubts.path()),
          [&] {
            return Order.Cases
                       ? Run++ < 2 + Order.Cases / CasesPerRun
                       : Clock.seconds() + SecondsPerRun < Order.Seconds;
          },
          Tally))
    return E;
  return Tally;
}

Error pruneCorpus(const CampaignOptions &Options, Aim At) {
  host::Scratch Work;
  std::string Kept = Work / "kept";
  if (std::error_code EC = sys::fs::create_directory(Kept))
    return errorCodeToError(EC);
  if (std::string Death = runBinary(
          Options, At, Work, {"-merge=1", Kept, Options.Out.corpus(At)},
          {"--candidates=" + Options.Out.candidates()});
      !Death.empty())
    return createStringError(Death);
  // Both folders name an input by its hash.
  for (const std::string &Path : filesIn(Options.Out.corpus(At)))
    if (!sys::fs::exists(Kept + "/" + sys::path::filename(Path)) &&
        isWholeInput(Path))
      (void)sys::fs::remove(Path);
  return Error::success();
}

} // namespace regproof::fuzz
