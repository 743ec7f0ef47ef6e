#include "tools/regproof/Outputs.h"
#include "reports/Formats.h"
#include "reports/Output.h"

using namespace llvm;
using namespace regproof::reports;

namespace regproof::tool {

static std::vector<std::string> Claimed;

static Error checkDistinct(StringRef Path, ArrayRef<std::string> Inputs,
                           ArrayRef<std::string> Outputs) {
  auto IsSame = [&](StringRef Other) { return isSameFile(Path, Other); };
  if (any_of(Inputs, IsSame))
    return createStringError(Path +
                             " is also an input, and would be overwritten");
  if (any_of(Outputs, IsSame))
    return createStringError(Path + " is named for two outputs");
  return Error::success();
}

Error claimOutputs(ArrayRef<std::string> Reports, const CommandFiles &Files) {
  Error Failures = Error::success();
  for (const std::string &Path : Reports) {
    if (is_contained(Claimed, Path))
      continue;
    Error E = checkDistinct(Path, Files.Inputs, Files.Outputs);
    if (!E)
      E = checkDistinct(Path, {}, Claimed);
    if (!E)
      E = checkReportPath(Path);
    if (!E)
      Claimed.push_back(Path);
    Failures = joinErrors(std::move(Failures), std::move(E));
  }
  for (const std::string &Path : Files.OwnReports)
    if (!is_contained(Claimed, Path)) {
      Error E = checkDistinct(Path, Files.Inputs, Claimed);
      Failures = joinErrors(std::move(Failures),
                            E ? std::move(E) : discardReport(Path));
    }
  for (const std::string &Path : Files.Outputs)
    Failures =
        joinErrors(std::move(Failures), checkDistinct(Path, Files.Inputs, {}));
  return joinErrors(std::move(Failures),
                    markUnfinished("the run has not finished"));
}

Error markUnfinished(const Twine &Why) {
  Report Nothing{.Problems = {{"", 0, Why.str()}}};
  Nothing.stamp();
  Error Failures = Error::success();
  for (const std::string &Path : Claimed)
    if (!isStream(Path))
      if (Error E = writeReport(Nothing, Path))
        Failures = joinErrors(std::move(Failures),
                              joinErrors(std::move(E), discardOutput(Path)));
  return Failures;
}

Error writeReports(const Report &R) {
  Error Failures = Error::success();
  for (const std::string &Path : std::exchange(Claimed, {}))
    Failures = joinErrors(std::move(Failures), writeReport(R, Path));
  return Failures;
}

} // namespace regproof::tool
