#include "tools/regproof/Console.h"
#include "reports/Text.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace regproof::reports;

namespace regproof::tool {

/// Real code has many warnings, and they must not bury an error.
constexpr unsigned ShownUnlessError = 3;

void Console::run(ArrayRef<harness::Task> Tasks) {
  harness::PoolOptions Options{jobs()};
  Options.OnProgress = [&](size_t Done, size_t Functions) {
    showProgress(formatv("[{0}/{1}] {2}, {3}", Done, Tasks.size(),
                         counted(Functions, "function"),
                         counted(Shown[unsigned(Severity::Error)], "error")));
  };
  runTasks(Tasks, Options, [&](Report Part) { add(std::move(Part)); });
}

Console::Console(Report Whole) : OS(outs()), All(std::move(Whole)) {
  for (const Problem &P : All.Problems)
    printProblem(P, errs());
  for (const Problem &P : All.Remarks)
    printRemark(P, errs());
  showFindings(All);
}

void Console::showFindings(const Report &Part) {
  // What a comparison leaves is new, and so worth more room.
  unsigned Most =
      ShownUnlessError * (Part.Compared && Part.Trend.empty() ? 10 : 1);
  for (const Finding &F : Part.Findings) {
    if (!F.KnownAs.empty())
      continue;
    // A missing proof that decides the exit status is not lost among others.
    if ((F.IsDemanded ? ShownDemanded : Shown[unsigned(F.Level)])++ < Most ||
        F.isError())
      printFinding(F, OS);
    else
      ++Hidden;
  }
  OS.flush();
}

void Console::add(Report Part) {
  clearProgress();
  showFindings(Part);
  addQuietly(std::move(Part));
}

void Console::addQuietly(Report Part) {
  clearProgress();
  // Each part of a shared file has the same problem with it.
  for (const Problem &P : Part.Problems)
    if (All.Problems.empty() || All.Problems.back() != P)
      printProblem(P, errs());
  for (const Problem &P : Part.Remarks)
    printRemark(P, errs());
  All.merge(std::move(Part));
}

void Console::say(StringRef Text) {
  clearProgress();
  OS << Text << '\n';
}

void Console::showProgress(const Twine &Line) {
  ShowsProgress = errs().is_displayed();
  if (ShowsProgress)
    errs() << '\r' << Line << "\033[K";
}

void Console::clearProgress() {
  if (std::exchange(ShowsProgress, false))
    errs() << "\r\033[K";
}

ExitStatus Console::finish() {
  clearProgress();
  if (Hidden)
    OS << Hidden
       << " more warnings and notes are not shown; --report=FILE has all\n";
  if (shard()) {
    All.Shards = {*shard()};
  } else if (All.Problems.empty()) {
    All.addUnmetRequests();
    for (const Problem &P : All.Problems)
      printProblem(P, errs());
  }
  All.normalize();
  printSummary(All, OS, isVerbose());
  OS.flush();

  if (Error E = writeReports(All))
    return fail(std::move(E));
  if (All.isIncomplete())
    return All.Problems.empty() ? fail("nothing was checked") : Unusable;
  return All.fails() ? FoundError : All.isInconclusive() ? Inconclusive : Clean;
}

} // namespace regproof::tool
