#include "reports/Review.h"
#include "reports/Bugs.h"
#include "reports/Compare.h"
#include "reports/History.h"
#include "reports/Merge.h"
#include "reports/Text.h"

using namespace llvm;

namespace regproof::reports {

Expected<Report> review(const ReviewOptions &Options) {
  const auto &[Runs, Baselines, KnownPath, HistoryPath, UpgradeKnown, Record,
               Only] = Options;
  Report Now, Baseline;
  KnownFaults Known;
  History Past;
  if (Error E = mergeRuns(Runs, Only).moveInto(Now))
    return E;
  if (Error E = mergeRuns(Baselines, Only).moveInto(Baseline))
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

  // A bug that reaches a further target is just what a comparison must show.
  if (Baselines.empty())
    keepOneFindingPerBug(Now, Known, Past.Last);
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

} // namespace regproof::reports
