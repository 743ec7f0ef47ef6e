// `regproof report`.

#include "reports/Compare.h"
#include "reports/Formats.h"
#include "reports/History.h"
#include "reports/Merge.h"
#include "reports/Text.h"
#include "tools/regproof/Console.h"

using namespace llvm;
using namespace regproof::reports;

namespace regproof::tool {

static ExitStatus runReport(ArrayRef<TypedWord> Words);
static CommandFiles files();

static ToolCommand Render("report", "Merge, compare and render JSON reports",
                          runReport, files);

static cl::list<std::string> Runs(cl::Positional, cl::OneOrMore,
                                  cl::desc("<run.json>..."), cl::sub(Render),
                                  cl::cat(category()));

static cl::list<std::string>
    Baselines("baseline", cl::value_desc("old.json"),
              cl::desc("Fail only on errors that this run does not have"),
              cl::sub(Render), cl::cat(category()));

static cl::opt<std::string>
    KnownPath("known", cl::value_desc("file"),
              cl::desc("Accept the fingerprints in this file"), cl::sub(Render),
              cl::cat(category()));

static cl::opt<bool> UpgradeKnown(
    "upgrade-known",
    cl::desc("Rewrite the lines of --known that regproof 0.1 made"),
    cl::sub(Render), cl::cat(category()));

static cl::opt<std::string> HistoryPath(
    "history", cl::value_desc("folder"),
    cl::desc(
        "Show trends, and what is fixed since the last run in this folder"),
    cl::sub(Render), cl::cat(category()));

static cl::opt<bool>
    Record("record", cl::desc("Add this run to --history, if it is complete"),
           cl::sub(Render), cl::cat(category()));

static CommandFiles files() {
  CommandFiles Files{Runs};
  append_range(Files.Inputs, Baselines);
  if (!KnownPath.empty())
    Files.Inputs.push_back(KnownPath);
  if (auto Past = expectedToOptional(historyFiles(HistoryPath)))
    append_range(Files.Inputs, *Past);
  return Files;
}

static Expected<Report> judgeRuns() {
  Report Now, Baseline;
  KnownFaults Known;
  History Past;
  if (Error E = mergeRuns(Runs, shard()).moveInto(Now))
    return E;
  if (Error E = mergeRuns(Baselines, shard()).moveInto(Baseline))
    return E;
  if (!Baselines.empty() && !Baseline.totals().Functions)
    return createStringError("the baseline checked nothing");
  if (UpgradeKnown) {
    Expected<unsigned> Lines = upgradeKnownFaults(KnownPath, Now);
    if (!Lines)
      return Lines.takeError();
    outs() << "upgraded " << counted(*Lines, "line") << " of "
           << printable(KnownPath) << '\n';
  }
  if (!KnownPath.empty())
    if (Error E = readKnownFaults(KnownPath, Now).moveInto(Known))
      return E;
  if (!HistoryPath.empty())
    if (Error E = readHistory(HistoryPath).moveInto(Past))
      return E;

  if (!Baselines.empty() || !KnownPath.empty() || !HistoryPath.empty())
    compare(Now, Baselines.empty() ? Past.Last : Baseline,
            /*EarlierExcuses=*/!Baselines.empty(), Known);
  if (!HistoryPath.empty())
    setAgainstHistory(Now, Past);
  if (Record && Now.Problems.empty())
    if (Error E = addToHistory(HistoryPath, Now))
      return E;
  return Now;
}

static ExitStatus runReport(ArrayRef<TypedWord>) {
  if (Record && HistoryPath.empty())
    return fail("--record needs --history");
  if (UpgradeKnown && KnownPath.empty())
    return fail("--upgrade-known needs --known");
  Expected<Report> Result = judgeRuns();
  return Result ? Console(std::move(*Result)).finish()
                : fail(Result.takeError());
}

} // namespace regproof::tool
