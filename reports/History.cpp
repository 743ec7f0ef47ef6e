#include "reports/History.h"
#include "reports/Formats.h"
#include "llvm/Support/Chrono.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace regproof::reports {

PastRun summarize(const Report &R, StringRef Name) {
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
    if (Error E = readReport(Path).moveInto(All.Last))
      return E;
    All.Runs.push_back(summarize(All.Last, sys::path::stem(Path)));
  }
  return All;
}

Error addToHistory(StringRef Folder, const Report &R) {
  if (std::error_code EC = sys::fs::create_directories(Folder))
    return createFileError(Folder, EC);
  Report Kept{.Targets = R.Targets, .Fuzzed = R.Fuzzed};
  for (Finding F : R.Findings)
    if (F.isError()) {
      F.Picture.reset();
      Kept.Findings.push_back(std::move(F));
    }
  auto Now = sys::toUtcTime(std::time(nullptr));
  // Runs that end within one second keep their order.
  for (unsigned Tie = 0;; ++Tie)
    if (std::string Path =
            formatv("{0}/{1:%Y-%m-%dT%H%M%S}Z-{2:d3}.json", Folder, Now, Tie);
        !sys::fs::exists(Path))
      return writeReport(Kept, Path);
}

} // namespace regproof::reports
