#include "workflows/compare/BothSides.h"
#include "harness/passes/Table.h"
#include "host/Scratch.h"
#include "reports/Compare.h"
#include "reports/Formats.h"
#include "reports/Text.h"

using namespace llvm;
using namespace regproof::reports;
using Clock = std::chrono::steady_clock;

namespace regproof::workflows {

namespace {

struct RunningErrand {
  Errand Is;
  host::Scratch Folder;
  /// Set by its task once both sides have run to their end.
  std::shared_ptr<bool> IsWhole = host::makeShared<bool>();

  std::string report(CompareSide S) const {
    return Folder / (Twine(int(S)) + ".json");
  }
  std::string survey(CompareSide S) const {
    return Folder / (Twine(int(S)) + ".survey");
  }
};

class SidesRun {
public:
  SidesRun(ArrayRef<ComparedFile> Files, const SidesOptions &Options)
      : Options(Options), Plan(Files) {}

  SidesResult run();

private:
  double elapsed() const {
    return std::chrono::duration<double>(Clock::now() - Start).count();
  }
  std::optional<harness::Task> next();
  Expected<Report> runSides(const RunningErrand &E, unsigned Jobs) const;
  Error collect(const RunningErrand &E);
  void showProgress();

  const SidesOptions &Options;
  const Clock::time_point Start = Clock::now();
  Agenda Plan;
  /// By the pool's number.
  std::map<size_t, RunningErrand> Running;
  size_t Started = 0;
  /// Whether a side has failed whatever its input, as on an unknown option.
  bool IsBroken = false;
  SidesResult Result;
};

} // namespace

std::optional<harness::Task> SidesRun::next() {
  if (IsBroken || elapsed() >= Options.Seconds)
    return std::nullopt;
  std::optional<Errand> Next = Plan.next();
  if (!Next)
    return std::nullopt;
  RunningErrand &E = Running[Started++];
  E.Is = std::move(*Next);
  // The last few share the cores that would stand idle.
  unsigned Jobs = divideCeil(Options.Jobs, Running.size() + Plan.size());
  return harness::Task{{""}, [this, &E, Jobs](harness::TaskProgress &Progress) {
                         Progress.Reading = -1;
                         return runSides(E, Jobs);
                       }};
}

Expected<Report> SidesRun::runSides(const RunningErrand &E,
                                    unsigned Jobs) const {
  for (CompareSide S : {BaselineSide, PatchedSide}) {
    // As a shard it leaves to us what only the whole run can tell.
    std::vector<std::string> Words{
        Options.Programs[S], "check",
        "--run-lines",       "--shard=1/1",
        "-j" + utostr(Jobs), "--report=" + E.report(S)};
    if (E.Is.For == Errand::Survey)
      Words.push_back("--survey=" + E.survey(S));
    append_range(Words, Options.Options);
    append_range(Words, E.Is.Arguments);
    double Left = Options.Seconds - elapsed();
    std::string Log = E.Folder / "log";
    std::string Death = host::runProgram(
        Words, Log, {.Output = "/dev/null", .Seconds = std::max(Left, 0.001)});
    if (Death == "timed out")
      return Report();
    Expected<Report> Run = readReport(E.report(S));
    if (!Run || any_of(Run->Problems,
                       [](const Problem &P) { return P.File.empty(); })) {
      consumeError(Run.takeError());
      std::string Said = host::contentsOf(Log);
      return createStringError(Words.front() + " check ended with " + Death +
                               ": " + StringRef(Said).split('\n').first);
    }
  }
  *E.IsWhole = true;
  return Report();
}

/// Two releases may have different names for one pass.
static void unifyPassNames(Report &Baseline, const Report &Patched) {
  for (const harness::KnownPass &Pass : harness::KnownPasses)
    if (std::string One(Pass.Name), Other(Pass.OtherName); !Other.empty()) {
      followRenaming(Baseline, Patched, One, Other);
      followRenaming(Baseline, Patched, Other, One);
    }
}

Error SidesRun::collect(const RunningErrand &E) {
  Report Runs[2];
  for (CompareSide S : {BaselineSide, PatchedSide})
    if (Error Failure = readReport(E.report(S)).moveInto(Runs[S]))
      return Failure;
  if (E.Is.For == Errand::Survey) {
    auto Read = [&](CompareSide S) {
      return readSurvey(host::contentsOf(E.survey(S)), Runs[S]);
    };
    std::set<std::string> LeftOut =
        Plan.surveyed(E.Is, Read(BaselineSide), Read(PatchedSide));
    for (Report &Run : Runs) {
      erase_if(Run.Problems, [&](const Problem &P) {
        return LeftOut.contains(P.File) && !P.IsInternal;
      });
      Run = {.Problems = std::move(Run.Problems)};
    }
  } else {
    unifyPassNames(Runs[BaselineSide], Runs[PatchedSide]);
    Plan.checked(E.Is);
  }
  for (CompareSide S : {BaselineSide, PatchedSide})
    Result.Runs[S].merge(std::move(Runs[S]));
  return Error::success();
}

void SidesRun::showProgress() {
  const PatchFigures &Now = Plan.figures();
  const auto &[Baseline, Patched] = Result.Runs;
  unsigned Seconds = elapsed();
  outs() << formatv(
      "[{0}:{1:d2}] {2} checked, {3}; {4} changed and {5} unchanged waiting; "
      "{6} to compile\n",
      Seconds / 60, Seconds % 60,
      counted(Patched.totals().Functions, "function"),
      counted(countNewErrors(Patched, Baseline), "new error"),
      Now.ChangedUnreached, Now.UnchangedUnreached,
      counted(Now.FilesUnreached, "file"));
  outs().flush();
}

SidesResult SidesRun::run() {
  constexpr double SecondsPerLine = 10;
  double Shown = 0;
  showProgress();
  harness::PoolOptions Pool{Options.Jobs};
  Pool.OnProgress = [&](size_t, size_t) {
    if (elapsed() >= Shown + SecondsPerLine) {
      Shown = elapsed();
      showProgress();
    }
  };
  harness::runTaskStream([&] { return next(); }, Pool,
                         [&](size_t Number, Report Failures) {
                           auto Done = Running.extract(Number);
                           if (*Done.mapped().IsWhole)
                             if (Error E = collect(Done.mapped()))
                               Failures.Problems.push_back(
                                   {"", 0, toString(std::move(E))});
                           IsBroken |= !Failures.Problems.empty();
                           Result.Runs[PatchedSide].merge(std::move(Failures));
                         });
  for (Report &Run : Result.Runs) {
    Run.Shards.clear();
    Run.addUnmetRequests();
    Run.AskedFunctions.clear();
    Run.normalize();
  }
  Result.Figures = Plan.figures();
  return std::move(Result);
}

SidesResult runBothSides(ArrayRef<ComparedFile> Files,
                         const SidesOptions &Options) {
  return SidesRun(Files, Options).run();
}

} // namespace regproof::workflows
