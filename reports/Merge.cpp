#include "reports/Merge.h"
#include "reports/Formats.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace regproof::reports {

static void findMissingShards(Report &All) {
  std::map<unsigned, unsigned> Present;
  for (Shard S : All.Shards)
    ++Present[S.Count];
  for (auto [Count, Seen] : Present) {
    if (Seen == Count)
      continue;
    unsigned First = 1;
    while (All.Shards.contains({First % Count, Count}))
      ++First;
    All.Problems.push_back(
        {"", 0,
         formatv("only {0} of {1} shards reported; {2}/{1} is missing", Seen,
                 Count, First)});
  }
}

Expected<Report> mergeRuns(ArrayRef<std::string> Paths,
                           std::optional<Shard> Only) {
  Report All;
  std::set<sys::fs::UniqueID> Seen;
  for (const std::string &Path : Paths) {
    Expected<Report> Run = readReport(Path);
    if (!Run)
      return Run.takeError();
    if (sys::fs::UniqueID Id;
        !sys::fs::getUniqueID(Path, Id) && !Seen.insert(Id).second)
      continue;
    if (!Run->totals().Functions && Run->Problems.empty())
      Run->Problems.push_back({Path, 0, "this run checked nothing"});
    // One run keeps its comparison, so that it can be rendered again.
    if (Paths.size() == 1)
      All = std::move(*Run);
    else
      All.merge(std::move(*Run));
  }
  if (Only) {
    All.Shards = {*Only};
  } else {
    findMissingShards(All);
    All.addUnmetRequests();
  }
  All.normalize();
  return All;
}

} // namespace regproof::reports
