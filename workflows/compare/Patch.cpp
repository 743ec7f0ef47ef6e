#include "workflows/compare/Patch.h"
#include "harness/input/Source.h"
#include "host/Lock.h"
#include "host/Tethered.h"
#include "host/Workspace.h"
#include "reports/Compare.h"
#include "reports/Formats.h"
#include "reports/Text.h"
#include "workflows/Build.h"
#include "workflows/code/Database.h"
#include "workflows/compare/BothSides.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace regproof::reports;
using Clock = std::chrono::steady_clock;

namespace regproof::workflows {

namespace {

/// Gets the two programs and the code ready.
class Preparation {
public:
  explicit Preparation(const PatchOptions &Options) : Options(Options) {}

  void addInputs(Report &Unread);
  /// \p Generated is a folder of ours.
  Error build(const std::string &Generated);

  BuiltTool Tools[2];
  std::vector<ComparedFile> Chosen;
  Clock::time_point Built;

  /// Bitcode is read only by the release that wrote it, and by later ones.
  unsigned oldestRelease() const {
    return std::min({Tools[0].Major, Tools[1].Major, NewestClang});
  }

  bool onlyPatchedAsserts() const {
    return Tools[PatchedSide].HasAssertions &&
           !Tools[BaselineSide].HasAssertions;
  }

private:
  Error addRealCode(RealCodeChoice Choice);
  Error addGenerated(const std::string &Folder);
  void addSmall(ArrayRef<std::string> Files);
  std::vector<std::string> targets() const;

  const PatchOptions &Options;
};

} // namespace

static ComparedFile comparedFile(const std::string &File) {
  std::string Argument = harness::pathArgument(File);
  return {Argument, {Argument}};
}

void Preparation::addInputs(Report &Unread) {
  std::vector<std::string> Files =
      findFiles(Options.Inputs, Unread, Options.Own.Cache);
  std::set<std::vector<std::string>> Seen;
  for (const CompileEntry &E : takeDatabases(Files, {}, Unread))
    if (Seen.insert(E.arguments()).second)
      Chosen.push_back({E.Source, E.arguments(), false, true});
  for (const std::string &File : Files) {
    ComparedFile &S = Chosen.emplace_back(comparedFile(File));
    uint64_t Size = 0;
    S.IsSmall = !sys::fs::file_size(File, Size) && Size < 16384;
    S.IsRealCode = !StringRef(File).ends_with(".mir");
  }
}

std::vector<std::string> Preparation::targets() const {
  std::vector<std::string> Names = Options.Targets;
  if (Names.empty())
    copy_if(Tools[0].Targets, std::back_inserter(Names),
            [&](StringRef T) { return is_contained(Tools[1].Targets, T); });
  return Names;
}

Error Preparation::addRealCode(RealCodeChoice Choice) {
  Choice.Targets = targets();
  std::vector<std::string> Files;
  if (Error E = Options.Own.realCode(Choice, oldestRelease()).moveInto(Files))
    return E;
  // Mixed, so that a short run sees every program, level and target.
  std::ranges::sort(Files, {}, [&](StringRef File) {
    return xxh3_64bits(File.drop_front(Options.Own.Cache.size()));
  });
  for (StringRef File : Files)
    if (!File.ends_with(".g.bc")) {
      ComparedFile &S = Chosen.emplace_back(comparedFile(File.str()));
      S.IsRealCode = true;
      S.Twin = (File.drop_back(strlen(".bc")) + ".g.bc").str();
    }
  return Error::success();
}

void Preparation::addSmall(ArrayRef<std::string> Files) {
  for (const std::string &File : Files) {
    ComparedFile &S = Chosen.emplace_back(comparedFile(File));
    S.IsSmall = S.IsOptional = true;
    // Two releases differ in opcodes and passes.
    S.MayNotFitPatched = Tools[0].Major != Tools[1].Major;
    // Stock LLVM fails assertions on some of these.
    S.MayTripAssertion = onlyPatchedAsserts();
  }
}

Error Preparation::addGenerated(const std::string &Folder) {
  std::ignore = sys::fs::remove_directories(Folder);
  outs() << "Generating " << counted(Options.Generated, "function")
         << " for each target\n";
  for (const std::string &Target : targets())
    if (Error E = host::runToSuccess({Tools[BaselineSide].Program, "generate",
                                      "--target=" + Target,
                                      "--count=" + utostr(Options.Generated),
                                      "--seed=1", "--out=" + Folder}))
      return E;
  Report Unlisted;
  std::vector<std::string> Files = harness::findInputs(Folder, Unlisted);
  if (!Unlisted.Problems.empty())
    return createFileError(
        Folder, createStringError(Unlisted.Problems.front().Message));
  // By number, so that a short run sees every target.
  sort(Files, [](StringRef A, StringRef B) {
    return std::pair(A.rsplit('-').second, A) <
           std::pair(B.rsplit('-').second, B);
  });
  addSmall(Files);
  return Error::success();
}

Error Preparation::build(const std::string &Generated) {
  host::Workspace Temporary;
  for (auto [Tool, Path] : zip(Tools, Options.Sides))
    if (Error E = toolFor(Options.Own, Path, Options.Jobs).moveInto(Tool))
      return E;
  if (Options.RealCode)
    if (Error E = addRealCode(*Options.RealCode))
      return E;
  Built = Clock::now();
  if (Options.Inputs.empty()) {
    Expected<std::vector<std::string>> Corpus = Options.Own.corpus();
    if (!Corpus)
      return Corpus.takeError();
    addSmall(*Corpus);
  }
  return Options.Generated ? addGenerated(Generated) : Error::success();
}

Expected<Report> comparePatch(const PatchOptions &Options) {
  if (Error E = joinErrors(checkToolPath(Options.Sides[BaselineSide]),
                           checkToolPath(Options.Sides[PatchedSide])))
    return E;
  Preparation Ready(Options);
  Report Unread;
  Ready.addInputs(Unread);
  if (!Unread.Problems.empty())
    return Unread;

  // Replays name the generated functions, so they last as long as the report.
  SmallString<128> Out;
  if (std::error_code EC = sys::fs::real_path(Options.Out, Out))
    return createFileError(Options.Out, EC);
  std::string Folder = Options.Own.cacheFor("generated", Out);
  Expected<host::FolderLock> Lock = host::FolderLock::take(Folder);
  if (!Lock)
    return Lock.takeError();
  if (Error E = Ready.build(Folder + "/mir"))
    return E;

  std::chrono::duration<double> Spent = Clock::now() - Ready.Built;
  SidesOptions How{{Ready.Tools[0].Program, Ready.Tools[1].Program},
                   Options.ForCheck,
                   Options.Jobs,
                   Options.Seconds - Spent.count()};
  // Both sides must get the same IR. The user's own --clang comes later.
  if (any_of(Ready.Chosen,
             [](const ComparedFile &S) { return S.Arguments.size() > 1; }))
    How.Options.insert(How.Options.begin(),
                       "--clang=clang-" + utostr(Ready.oldestRelease()));
  outs() << "Comparing " << printable(How.Programs[BaselineSide]) << " with "
         << printable(How.Programs[PatchedSide]) << '\n';
  if (Ready.onlyPatchedAsserts() &&
      (Options.Inputs.empty() || Options.Generated))
    outs() << "Only the patched LLVM has assertions, so a crash on the corpus "
              "or on a generated function is left out. Against a baseline "
              "with assertions, it counts.\n";
  SidesResult Result = runBothSides(Ready.Chosen, How);
  for (auto [Run, Name] : zip(Result.Runs, SideReports))
    if (Error E = writeReport(Run, Options.Out + Name))
      return E;

  auto &[Baseline, Patched] = Result.Runs;
  for (Problem P : Baseline.Problems)
    if (!is_contained(Patched.Problems, P)) {
      P.Message = "with the baseline: " + P.Message;
      Unread.Problems.push_back(std::move(P));
    }
  Patched.merge(std::move(Unread));
  if (Patched.isIncomplete() && Patched.Problems.empty())
    Patched.Problems.push_back(
        {"", 0, "nothing was checked; is --minutes too short?"});
  compare(Patched, Baseline, /*EarlierExcuses=*/true, {});
  Patched.Compared->Patch = Result.Figures;
  return std::move(Patched);
}

} // namespace regproof::workflows
