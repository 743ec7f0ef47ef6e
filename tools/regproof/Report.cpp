// `regproof report`.

#include "reports/History.h"
#include "reports/Review.h"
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

static ExitStatus runReport(ArrayRef<TypedWord>) {
  if (Record && HistoryPath.empty())
    return fail("--record needs --history");
  if (UpgradeKnown && KnownPath.empty())
    return fail("--upgrade-known needs --known");
  Expected<Report> Result = review(
      {Runs, Baselines, KnownPath, HistoryPath, UpgradeKnown, Record, shard()});
  return Result ? Console(std::move(*Result)).finish()
                : fail(Result.takeError());
}

} // namespace regproof::tool
