#include "reports/History.h"
#include "reports/Compare.h"
#include "reports/Formats.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Chrono.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace regproof::reports {

StringRef openSince(const Finding &F) {
  // A run's name starts with its time, as in 2030-01-31T020000Z.
  return F.FirstSeen == ThisRun ? "" : StringRef(F.FirstSeen).split('T').first;
}

static PastRun summarize(const Report &R, StringRef Name) {
  return {Name.str(), R.count(Severity::Error), R.newErrors(), R.Targets};
}

Expected<std::vector<std::string>> historyFiles(StringRef Folder) {
  std::vector<std::string> Paths;
  std::error_code EC;
  for (sys::fs::directory_iterator It(Folder, EC), End; !EC && It != End;
       It.increment(EC))
    if (sys::path::extension(It->path()) == ".json")
      Paths.push_back(It->path());
  if (EC && EC != std::errc::no_such_file_or_directory)
    return createFileError(Folder, EC);
  sort(Paths);
  return Paths;
}

Expected<History> readHistory(StringRef Folder) {
  Expected<std::vector<std::string>> Paths = historyFiles(Folder);
  if (!Paths)
    return Paths.takeError();
  History All;
  for (const std::string &Path : *Paths) {
    Expected<Report> Run = readReport(Path);
    if (!Run)
      return Run.takeError();
    StringRef Name = sys::path::stem(Path);
    All.Runs.push_back(summarize(*Run, Name));
    // An error that a run did not meet stays open. Runs of regproof 0.1 do not
    // say what they fixed, so there it ends.
    for (Finding &Absent : dateErrors(*Run, All.Last, Name))
      if (Run->Compared &&
          none_of(Run->Compared->Fixed, [&](const FixedFault &Fix) {
            return Fix.Fingerprint == Absent.Fingerprint;
          }))
        Run->Findings.push_back(std::move(Absent));
    All.Last = std::move(*Run);
  }
  return All;
}

void setAgainstHistory(Report &Now, const History &Past) {
  for (Finding &F : Now.Findings)
    F.FirstSeen.clear();
  dateErrors(Now, Past.Last, ThisRun);
  Now.Trend = Past.Runs;
  Now.Trend.push_back(summarize(Now, ThisRun));
}

Error addToHistory(StringRef Folder, const Report &R) {
  if (std::error_code EC = sys::fs::create_directories(Folder))
    return createFileError(Folder, EC);
  Report Kept{.Targets = R.Targets, .Fuzzed = R.Fuzzed, .Compared = R.Compared};
  for (Finding F : R.Findings)
    if (F.isError()) {
      F.Picture.reset();
      // The file's name will say.
      if (F.FirstSeen == ThisRun)
        F.FirstSeen.clear();
      Kept.Findings.push_back(std::move(F));
    }
  Expected<std::vector<std::string>> Earlier = historyFiles(Folder);
  if (!Earlier)
    return Earlier.takeError();
  // Runs that end within one second keep their order.
  std::string Second =
      formatv("{0:%Y-%m-%dT%H%M%S}Z-", sys::toUtcTime(std::time(nullptr)));
  unsigned Tie = 0;
  for (StringRef Path : *Earlier)
    if (StringRef Name = sys::path::stem(Path);
        Name.consume_front(Second) && to_integer(Name, Tie, 10))
      ++Tie;
  return writeReport(Kept,
                     formatv("{0}/{1}{2:d3}.json", Folder, Second, Tie).str());
}

} // namespace regproof::reports
