#include "workflows/Nightly.h"
#include "harness/run/Check.h"
#include "host/Lock.h"
#include "host/Scratch.h"
#include "host/Tethered.h"
#include "host/Workspace.h"
#include "reports/Formats.h"
#include "reports/Known.h"
#include "reports/Output.h"
#include "reports/Review.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace regproof::reports;
using Clock = std::chrono::steady_clock;

namespace regproof::workflows {

constexpr StringLiteral StateFormat = "1";

namespace {

/// Runs the commands of one shard, each in a process of its own.
class ShareRun {
public:
  ShareRun(const NightlyOptions &Options, const std::string &Campaign)
      : Options(Options), Campaign(Campaign),
        PartPath(Campaign + "/.regproof-part.json") {}
  ~ShareRun() { std::ignore = sys::fs::remove(PartPath); }

  Error check();
  Error fuzz();

  Report All;

private:
  Error run(std::vector<std::string> Words, ArrayRef<std::string> Given,
            ArrayRef<std::string> Inputs);
  std::vector<std::string> targetsToFuzz() const;

  const NightlyOptions &Options;
  const std::string Campaign, PartPath;
  const Clock::time_point Start = Clock::now();
};

} // namespace

/// Schedulers count from 1.
static unsigned numberOf(Shard S) { return S.Index ? S.Index : S.Count; }

std::string sharePath(StringRef Out, Shard Mine) {
  return formatv("{0}/shard-{1}-of-{2}.json", Out, numberOf(Mine), Mine.Count);
}

Error openState(const NightlyOptions &Options) {
  for (const std::string &Folder : {Options.State, Options.Out})
    if (std::error_code EC = sys::fs::create_directories(Folder))
      return createFileError(Folder, EC);
  if (Report Nothing; !Options.KnownPath.empty())
    if (Error E = readKnownFaults(Options.KnownPath, Nothing).takeError())
      return E;
  // The version goes in first, so a folder without one holds nothing of ours.
  std::string Path = Options.State + "/format";
  if (!sys::fs::exists(Path))
    return writeFile(Path, (StateFormat + "\n").str());
  if (StringRef(host::contentsOf(Path)).trim() != StateFormat)
    return createStringError(Options.State +
                             " was written by a later regproof");
  return Error::success();
}

Error ShareRun::run(std::vector<std::string> Words, ArrayRef<std::string> Given,
                    ArrayRef<std::string> Inputs) {
  std::string Command = "regproof " + Words.front();
  Words.insert(Words.begin(), Options.Own.Program);
  append_range(Words, Given);
  Words.push_back(
      formatv("--shard={0}/{1}", Options.Mine.Index, Options.Mine.Count));
  Words.push_back("--report=" + PartPath);
  transform(Inputs, std::back_inserter(Words), harness::pathArgument);
  if (Error E = discardOutput(PartPath))
    return E;
  // Its report says all that its status does.
  if (Error E = host::runTethered(Words, "/dev/null").takeError())
    return E;
  Expected<Report> Part = readReport(PartPath);
  if (!Part)
    return Part.takeError();
  // A problem with one file leaves the rest of the night worth having.
  for (const Problem &P : Part->Problems)
    if (P.File.empty())
      return createStringError(Command + " failed: " + P.Message);
  if (Part->isIncomplete() && Part->Problems.empty())
    Part->Problems.push_back({"", 0, Command + " checked nothing"});
  All.merge(std::move(*Part));
  return Error::success();
}

Error ShareRun::check() {
  std::vector<std::string> Inputs = Options.Inputs, Real;
  if (Inputs.empty())
    if (Error E = Options.Own.corpus().moveInto(Inputs))
      return E;
  if (Options.RealCode)
    if (Error E = Options.Own.realCode(*Options.RealCode, LLVM_VERSION_MAJOR)
                      .moveInto(Real))
      return E;
  append_range(Inputs, Real);
  outs() << "Checking "
         << (Options.Inputs.empty() ? "the corpus" : "the named inputs")
         << (Real.empty() ? "\n" : " and real code\n");
  std::vector<std::string> Words{"check", "--run-lines", "--run",
                                 "--exclude=" + Options.State,
                                 "--exclude=" + Options.Own.Cache};
  return run(Words, Options.ForCheck, Inputs);
}

/// Each target goes to one shard, or to several if there are more shards.
std::vector<std::string> ShareRun::targetsToFuzz() const {
  std::vector<std::string> Targets = Options.Targets, Mine;
  if (Targets.empty())
    copy_if(availableTargets(), std::back_inserter(Targets),
            [&](const std::string &Name) { return All.Targets.count(Name); });
  if (Targets.size() <= Options.Mine.Index && !Targets.empty())
    return {Targets[Options.Mine.Index % Targets.size()]};
  for (size_t Turn = Options.Mine.Index; Turn < Targets.size();
       Turn += Options.Mine.Count)
    Mine.push_back(Targets[Turn]);
  return Mine;
}

Error ShareRun::fuzz() {
  std::vector<std::string> Targets = targetsToFuzz();
  for (auto [Index, Target] : enumerate(Targets)) {
    // A fifth is kept for reducing and pruning. With no time left, old findings
    // still replay.
    std::chrono::duration<double> Spent = Clock::now() - Start;
    uint64_t Seconds = std::max(2.0, (Options.Seconds - Spent.count()) * 0.8 /
                                         (Targets.size() - Index));
    outs() << "Fuzzing " << Target << " for " << Seconds << " seconds\n";
    if (Error E = run({"fuzz", "--target=" + Target, "--out=" + Campaign,
                       "--seconds=" + utostr(Seconds), "--prune"},
                      Options.ForFuzz, Options.Own.seeds()))
      return E;
  }
  return Error::success();
}

Expected<Report> runShare(const NightlyOptions &Options, bool IsSharded) {
  std::string Campaign =
      Options.State + "/fuzz" +
      (IsSharded ? "-" + utostr(numberOf(Options.Mine)) : "");
  Expected<host::FolderLock> Lock = host::FolderLock::take(Campaign);
  if (!Lock)
    return Lock.takeError();
  removeUnfinishedWrites(Campaign);

  host::Workspace Temporary;
  ShareRun Run(Options, Campaign);
  if (Error E = Run.check())
    return E;
  if (Options.Seconds)
    if (Error E = Run.fuzz())
      return E;
  Run.All.normalize();
  if (Error E = writeReport(Run.All, sharePath(Options.Out, Options.Mine)))
    return E;
  return std::move(Run.All);
}

std::vector<std::string> waitingShares(StringRef Out) {
  std::vector<std::string> Paths;
  std::error_code EC;
  for (sys::fs::directory_iterator It(Out, EC), End; !EC && It != End;
       It.increment(EC))
    if (StringRef Name = sys::path::filename(It->path());
        Name.starts_with("shard-") && Name.contains("-of-") &&
        Name.ends_with(".json"))
      Paths.push_back(It->path());
  sort(Paths);
  return Paths;
}

Expected<Report> judgeShares(ArrayRef<std::string> Shares,
                             const NightlyOptions &Options) {
  return review({.Runs = Shares,
                 .KnownPath = Options.KnownPath,
                 .HistoryPath = Options.State + "/history",
                 .UpgradeKnown = Options.UpgradeKnown,
                 .Record = true});
}

} // namespace regproof::workflows
