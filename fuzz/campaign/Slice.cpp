#include "fuzz/campaign/Slice.h"
#include "fuzz/trial/Fuzzer.h"
#include "host/Child.h"
#include "host/Scratch.h"
#include "reports/Formats.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace regproof::fuzz {

using host::Scratch;

/// \returns how the binary died, with the last line of its log, or else
/// nothing.
static std::string runBinary(const CampaignOptions &Options, Aim At,
                             const host::Scratch &Work,
                             std::vector<std::string> ForLibFuzzer,
                             ArrayRef<std::string> Ours) {
  std::vector<std::string> Words{
      Options.Programs + "/regproof-fuzz-" + name(At).str(), "-max_len=32768",
      "-len_control=0", "-timeout=5", "-detect_leaks=0", "-reload=0",
      // Each step of a deeper mutation would be judged, but few are kept.
      "-mutate_depth=2", "-artifact_prefix=" + Work / ""};
  append_range(Words, ForLibFuzzer);
  Words.emplace_back("-ignore_remaining_args=1");
  Words.push_back("--target=" + Options.Out.Target);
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
    if (Error E = saveCandidate(Options.Out.candidates(), "death", File))
      return E;
  return Error::success();
}

Expected<reports::Report> fuzzSlice(const CampaignOptions &Options, Aim At,
                                    unsigned Seconds, unsigned Seed) {
  host::Scratch Work;
  std::string Death = runBinary(
      Options, At, Work,
      {Options.Runs ? "-runs=" + utostr(Options.Runs)
                    // libFuzzer stops once it is past this many whole seconds.
                    : "-max_total_time=" + utostr(std::max(Seconds, 2U) - 1),
       "-seed=" + utostr(Seed), Options.Out.corpus(At), Options.Out.seeds()},
      {"--candidates=" + Options.Out.candidates(),
       "--tally=" + Work / "tally.json"});

  bool IsExplained = Death.empty();
  for (const std::string &Path : filesIn(Work.path())) {
    auto [Sort, Hash] = sys::path::filename(Path).split('-');
    if (!is_contained({"crash", "timeout", "oom"}, Sort))
      continue;
    IsExplained = true;
    if (Error E = saveArtifact(Options, At, Path))
      return E;
    // Or each later slice would die on it as it reads the corpus.
    (void)sys::fs::remove(Options.Out.corpus(At) + "/" + Hash);
  }
  if (!IsExplained)
    return createStringError(Death);
  return reports::readReport(Work / "tally.json");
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
