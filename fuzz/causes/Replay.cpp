#include "fuzz/causes/Replay.h"
#include "triage/reduce/BugReport.h"
#include "triage/reduce/LitTest.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace regproof::harness;
using regproof::reports::Report;

namespace regproof::fuzz {

std::vector<std::string> CauseOptions::loadsFor(const Recipe &How) const {
  std::vector<std::string> All = Loads;
  if (any_of(How.Passes, isOwnPass))
    All.push_back(EngineLoad);
  return All;
}

/// Adds to \p All what \p Path is evidence of. \returns its error.
static std::optional<reports::Finding> replayTest(const std::string &Path,
                                                  const CauseOptions &Options,
                                                  Source &File, Report &All) {
  CheckOptions Check = Options.Base;
  Check.Judging.Illustrate = true;
  Report R;
  Error E = readSource(Path).moveInto(File);
  // A hang costs the whole limit, in every campaign.
  Check.Timeout = std::min(
      Check.Timeout, StringRef(File.Bytes).contains(" (hang) - ") ? 1.0 : 5.0);
  if (!E)
    E = checkOrRun(File, Check).moveInto(R);
  // Another release of LLVM may have written it.
  if (E)
    All.Remarks.insert(toProblem(std::move(E), Path));
  std::vector<reports::Finding> Found = std::exchange(R.Findings, {});
  R.Targets.clear();
  All.merge(std::move(R));
  return Found.empty() ? std::nullopt : std::optional(Found.front());
}

static std::string describeReach(const Appraisal &Worth) {
  if (Worth.Rank <= OtherFromIR)
    return "this shows from IR, with the whole backend";
  return Worth.Exotic.empty() ? "only MIR has shown this so far"
                              : "exotic: this needs " + Worth.Exotic;
}

Expected<Report> replayBug(const FiledBug &Bug, const targets::Dialect &Target,
                           const CauseOptions &Options) {
  Report All;
  Source Shown;
  std::optional<reports::Finding> Best;
  Appraisal Worth{NeedsExotic};
  std::vector<std::string> Tests = Bug.variants();
  Tests.insert(Tests.begin(), Bug.firstTest());
  for (const std::string &Path : Tests) {
    if (Best && FiledBug::rankOfVariant(Path) >= Worth.Rank)
      break;
    Source File;
    if (std::optional<reports::Finding> F =
            replayTest(Path, Options, File, All)) {
      Worth = appraise(File, recipeIn(File.Bytes), *F, Target);
      Shown = std::move(File);
      Best = std::move(F);
      if (Error E = Bug.noteTest(Worth.Rank, *Best, Worth.Root))
        return E;
    }
  }
  if (!Best)
    return All;

  Recipe How = recipeIn(Shown.Bytes);
  std::string ReportPath = Bug.reportPath(Shown.Path);
  if (!sys::fs::exists(ReportPath)) {
    triage::Reduced Small{
        .Input = Shown,
        .Shows = *Best,
        .IsSteady = !StringRef(Shown.Bytes).contains(triage::UnsteadyRemark)};
    std::string Text =
        triage::bugReport({Small, How, Shown.Bytes,
                           ("test" + sys::path::extension(Shown.Path)).str()},
                          std::nullopt, Options.Base, Options.loadsFor(How));
    if (!Worth.Exotic.empty())
      Text += "\nThis needs " + Worth.Exotic + ".\n";
    if (Error E = addFile(ReportPath, Text))
      return E;
  }
  Best->Reproducer = Shown.Path;
  Best->Bug = Bug.cause().value_or(KnownCause{Worth.Root}).Root.Key;
  Best->Rank = Worth.Rank;
  erase(Tests, Shown.Path);
  Best->Variants = std::move(Tests);
  Best->Notes.push_back({describeReach(Worth)});
  Best->Notes.push_back({"a bug report is in " + ReportPath});
  All.Findings.push_back(std::move(*Best));
  return All;
}

} // namespace regproof::fuzz
