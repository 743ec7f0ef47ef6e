#include "fuzz/campaign/Campaign.h"
#include "fuzz/campaign/Seeds.h"
#include "fuzz/campaign/Slice.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace regproof::harness;
using regproof::reports::Report;
using Clock = std::chrono::steady_clock;

namespace regproof::fuzz {

namespace {

/// Decides what a free worker does next.
class Scheduler {
public:
  explicit Scheduler(const CampaignOptions &Options) : Options(Options) {}

  std::optional<Task> next();

private:
  double secondsLeft() const {
    return Options.Seconds -
           std::chrono::duration<double>(Clock::now() - Start).count();
  }
  bool mayFuzz() const;
  std::optional<Task> nextSlice();
  std::optional<Task> nextReduction();

  const CampaignOptions &Options;
  Clock::time_point Start = Clock::now();
  unsigned Slices = 0;
  unsigned SecondsFuzzed = 0;
  unsigned Reductions = 0;
  StringSet<> Taken;
  /// How many of each sort have been reduced.
  StringMap<unsigned> Tries;
};

} // namespace

/// A task that reads no file of the user's.
template <typename Fn> static Task taskOf(const Folder &Out, const Fn &Work) {
  return {{Out.Root}, [Work](TaskProgress &Progress) -> Expected<Report> {
            Progress.Reading = -1;
            return Work();
          }};
}

static Expected<Report> nothingUnless(Error E) {
  return E ? Expected<Report>(std::move(E)) : Report();
}

bool Scheduler::mayFuzz() const {
  return Options.Runs ? Slices < Options.Aims.size()
                      : !Slices || secondsLeft() >= 2;
}

std::optional<Task> Scheduler::nextSlice() {
  if (!mayFuzz())
    return std::nullopt;
  // Each slice first runs its whole corpus, so slices should not be too short.
  unsigned Seconds = std::min(
      std::clamp(Options.Seconds * Options.Jobs / Options.Aims.size() / 2, 2.0,
                 30.0),
      std::max(secondsLeft(), 2.0));
  SecondsFuzzed += Seconds;
  Aim At = Options.Aims[Slices % Options.Aims.size()];
  // libFuzzer takes a seed of 0 to mean the time of day.
  unsigned Seed = (Options.Seed * 7919 + Slices++) % INT32_MAX + 1;
  return taskOf(Options.Out, [this, At, Seconds, Seed] {
    return fuzzSlice(Options, At, Seconds, Seed);
  });
}

/// Each sort of error is reduced once. Another of a known sort may still have
/// another cause, so those get a share of the time, the rarest sort first.
std::optional<Task> Scheduler::nextReduction() {
  auto TriesOf = [&](StringRef Path) -> unsigned & {
    return Tries[sys::path::filename(Path).split('.').first];
  };
  std::vector<std::string> Waiting = Options.Out.savedCandidates();
  erase_if(Waiting, [&](StringRef Path) { return Taken.contains(Path); });
  if (Waiting.empty())
    return std::nullopt;
  std::string Path = *min_element(Waiting, [&](StringRef A, StringRef B) {
    unsigned OfA = TriesOf(A);
    return OfA < TriesOf(B);
  });
  constexpr unsigned SecondsPerReduction = 4;
  bool IsOwed =
      !TriesOf(Path) || sys::path::filename(Path).starts_with("death");
  if (!IsOwed && (Options.Runs || !mayFuzz() ||
                  Reductions * SecondsPerReduction >= SecondsFuzzed))
    return std::nullopt;

  ++TriesOf(Path);
  ++Reductions;
  Taken.insert(Path);
  return taskOf(Options.Out, [this, Path] {
    Expected<Report> R = fileCandidate(Path, Options.Out, Options.Causes);
    if (R && R->Problems.empty())
      (void)sys::fs::remove(Path);
    return R;
  });
}

std::optional<Task> Scheduler::next() {
  // With a fixed number of cases, what is reduced must not depend on timing.
  if (Options.Runs && mayFuzz())
    return nextSlice();
  std::optional<Task> Reduction = nextReduction();
  return Reduction ? Reduction : nextSlice();
}

Expected<Report> runCampaign(const CampaignOptions &Options) {
  const Folder &Out = Options.Out;
  if (Error E = Out.open())
    return E;
  Scheduler Plan(Options);
  PoolOptions Pool{Options.Jobs};
  auto RunAll = [&](const auto &Items, auto Make) {
    std::vector<Task> Tasks;
    transform(Items, std::back_inserter(Tasks), Make);
    return runTasks(Tasks, Pool);
  };
  Report All = RunAll(Options.Seeds, [&](const std::string &Path) {
    return seedTask(Path, Out);
  });
  All.Fuzzed.emplace();

  PoolOptions Watched = Pool;
  if (Options.OnProgress)
    Watched.OnProgress = [&](size_t, size_t) {
      Options.OnProgress(All.Fuzzed->Executions,
                         filesIn(Out.findings(), ".mir").size());
    };
  // A problem with one candidate need not end the campaign.
  bool IsBroken = false;
  runTaskStream([&] { return IsBroken ? std::nullopt : Plan.next(); }, Watched,
                [&](size_t, Report Part) {
                  for (const reports::Problem &P : Part.Problems)
                    IsBroken |= P.File == Out.Root;
                  All.merge(std::move(Part));
                });
  for (const std::string &Pass : Options.Causes.Base.Judging.NamedPasses)
    All.AskedPasses[Pass] = All.totals().Proofs.contains(Pass)
                                ? reports::Fate::Done
                                : reports::Fate::Absent;

  if (Options.Prune)
    All.merge(
        RunAll(std::set(Options.Aims.begin(), Options.Aims.end()), [&](Aim At) {
          return taskOf(
              Out, [&, At] { return nothingUnless(pruneCorpus(Options, At)); });
        }));
  // Each of these is of a sort that has been reduced.
  if (All.Problems.empty())
    for (const std::string &Path : Out.savedCandidates())
      (void)sys::fs::remove(Path);

  All.merge(
      RunAll(filesIn(Out.findings(), ".mir"), [&](const std::string &Path) {
        return replayTask(Path, Options.Causes);
      }));
  return All;
}

} // namespace regproof::fuzz
