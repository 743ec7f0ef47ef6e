#include "fuzz/campaign/Campaign.h"
#include "fuzz/campaign/Seeds.h"
#include "fuzz/campaign/Slice.h"
#include "fuzz/campaign/Stopwatch.h"
#include "fuzz/causes/Reduce.h"
#include "host/Child.h"
#include "reports/Text.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace regproof::harness;
using regproof::reports::Report;

namespace regproof::fuzz {

namespace {

class CampaignRun {
public:
  explicit CampaignRun(const CampaignOptions &Options)
      : Options(Options), Out(Options.Out), Pool{Options.Jobs},
        Plan(Options.Aims, Options.Seconds, Options.Runs, Options.Jobs,
             Out.filedSymptoms()) {}

  Report run();

private:
  /// A task that reads no file of the user's.
  Task taskOf(std::function<Expected<Report>()> Work) const;
  void replayOldBugs();
  std::optional<Task> nextTask();
  void finishTask(size_t Index, Report Part);
  /// Takes the finding of \p Part for the latest word on its bug.
  void takeReplay(Report Part);
  void clearCandidates();

  const CampaignOptions &Options;
  const Folder &Out;
  const Stopwatch Clock;
  const PoolOptions Pool;
  Timetable Plan;
  Report All;
  /// The bugs that still show, and the finding of each.
  std::vector<FiledBug> Open;
  std::vector<reports::Finding> Findings;

  struct StartedTask {
    /// None for a reduction.
    std::optional<SliceOrder> Slice;
    Stopwatch Clock;
  };
  std::vector<StartedTask> Started;
  unsigned Slices = 0;
  /// A problem with one candidate need not end the campaign, but others do.
  bool IsBroken = false;
};

} // namespace

Task CampaignRun::taskOf(std::function<Expected<Report>()> Work) const {
  return {{Out.Root}, [Work = std::move(Work)](TaskProgress &Progress) {
            Progress.Reading = -1;
            host::muteStandardError();
            return Work();
          }};
}

void CampaignRun::takeReplay(Report Part) {
  for (reports::Finding &F : std::exchange(Part.Findings, {})) {
    auto Has = [&](const FiledBug &Bug) { return Bug.has(F.Reproducer); };
    if (auto Known = find_if(Open, Has); Known != Open.end()) {
      Findings[Known - Open.begin()] = std::move(F);
      continue;
    }
    for (const std::string &Path : testsIn(Out.findings()))
      if (FiledBug Bug(Out, Path); Has(Bug)) {
        Open.push_back(std::move(Bug));
        Findings.push_back(std::move(F));
        break;
      }
  }
  All.merge(std::move(Part));
}

void CampaignRun::replayOldBugs() {
  std::vector<Task> Tasks;
  for (const std::string &Path : testsIn(Out.findings()))
    Tasks.push_back({{Path}, [this, Path](TaskProgress &) {
                       host::muteStandardError();
                       return replayBug({Out, Path},
                                        *targets::findDialect(Out.Target),
                                        Options.Causes);
                     }});
  runTasks(Tasks, Pool, [&](Report Part) { takeReplay(std::move(Part)); });
}

std::optional<Task> CampaignRun::nextTask() {
  if (IsBroken)
    return std::nullopt;
  double Now = Clock.seconds();
  if (std::optional<std::string> Path =
          Plan.nextCandidate(Out.savedCandidates(), Now, !Findings.empty())) {
    Started.emplace_back();
    return taskOf([this, Path, Seconds = Plan.secondsForCandidate(Now)] {
      Expected<Report> R =
          fileCandidate(*Path, Out, Open, Options.Causes, Seconds);
      if (R && R->Problems.empty())
        (void)sys::fs::remove(*Path);
      return R;
    });
  }
  std::optional<SliceOrder> Order = Plan.nextSlice(Now);
  if (!Order)
    return std::nullopt;
  Started.push_back({Order});
  // libFuzzer takes a seed of 0 to mean the time of day.
  unsigned Seed = (Options.Seed * 7919 + Slices++) % INT32_MAX + 1;
  return taskOf(
      [this, Order, Seed] { return fuzzSlice(Options, *Order, Open, Seed); });
}

void CampaignRun::finishTask(size_t Index, Report Part) {
  const StartedTask &Ended = Started[Index];
  double Took = Ended.Clock.seconds();
  if (!Ended.Slice) {
    Plan.finishCandidate(Took);
  } else {
    std::string Name = name(Ended.Slice->At).str();
    All.Fuzzed->Aims[Name].Seconds += Took;
    if (!Plan.finishSlice(*Ended.Slice, Took,
                          Part.Fuzzed ? Part.Fuzzed->Executions : 0))
      Part.Problems.push_back({Out.Root, 0,
                               "the fuzz target of aim " + Name +
                                   " keeps dying before its first new case"});
  }
  for (const reports::Problem &P : Part.Problems)
    IsBroken |= P.File == Out.Root;
  takeReplay(std::move(Part));
}

void CampaignRun::clearCandidates() {
  StringSet<> Left;
  for (const std::string &Path : Out.savedCandidates())
    if (Plan.isNews(Path))
      Left.insert(CandidateSort::of(Path).Symptom);
    else if (All.Problems.empty())
      (void)sys::fs::remove(Path);
  if (!Left.empty())
    All.Remarks.insert(
        {Out.candidates(), 0,
         "there was no time to reduce " +
             reports::counted(Left.size(), "sort") +
             " of error, which may be new; the next campaign will"});
}

Report CampaignRun::run() {
  std::vector<Task> Seeding;
  Seeding.reserve(Options.Seeds.size());
  for (const std::string &Path : Options.Seeds)
    Seeding.push_back(seedTask(Path, Out));
  All = runTasks(Seeding, Pool);
  All.Fuzzed.emplace();
  replayOldBugs();

  PoolOptions Watched = Pool;
  if (Options.OnProgress)
    Watched.OnProgress = [&](size_t, size_t) {
      Options.OnProgress(All.Fuzzed->Executions, Findings.size());
    };
  runTaskStream(
      [&] { return nextTask(); }, Watched,
      [&](size_t Index, Report Part) { finishTask(Index, std::move(Part)); });
  All.Fuzzed->SecondsReducing = Plan.secondsReducing();
  for (const std::string &Pass : Options.Causes.Base.Judging.NamedPasses)
    All.AskedPasses[Pass] = All.totals().Proofs.contains(Pass)
                                ? reports::Fate::Done
                                : reports::Fate::Absent;

  if (Options.Prune && !IsBroken) {
    std::vector<Task> Pruning;
    for (Aim At : std::set(Options.Aims.begin(), Options.Aims.end()))
      Pruning.push_back(taskOf([this, At]() -> Expected<Report> {
        if (Error E = pruneCorpus(Options, At))
          return E;
        return Report();
      }));
    All.merge(runTasks(Pruning, Pool));
  }
  clearCandidates();
  All.Findings = std::move(Findings);
  All.normalize();
  return std::move(All);
}

Expected<Report> runCampaign(const CampaignOptions &Options) {
  if (Error E = Options.Out.open())
    return E;
  return CampaignRun(Options).run();
}

} // namespace regproof::fuzz
