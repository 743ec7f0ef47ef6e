#include "harness/workers/Pool.h"
#include "harness/input/Source.h"
#include "host/Child.h"
#include "host/Workspace.h"
#include "reports/Json.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include <csignal>
#include <list>

using namespace llvm;
using namespace regproof::reports;
using namespace std::chrono_literals;

namespace regproof::harness {

namespace {

class RunningTask {
public:
  RunningTask(Task ToRun, size_t Index)
      : Index(Index), Work(std::move(ToRun)),
        Progress(host::makeShared<TaskProgress>()),
        Process([&](raw_ostream &Lines) {
          Report R;
          if (Error E = Work.Run(*Progress).moveInto(R))
            R.Problems.push_back(toProblem(std::move(E), Work.Files.front()));
          Lines << toJSON(R) << '\n';
        }) {}

  /// The task's report, once it has ended.
  std::optional<Report> poll(std::chrono::seconds ReadingLimit);

  const host::Child &process() const { return Process; }
  unsigned functions() const { return Progress->Functions; }
  const size_t Index;

private:
  Report failure(const Twine &Message, bool IsInternal = false) const {
    int File = std::max<int>(Progress->Reading, 0);
    return {.Problems = {{Work.Files[File], 0, Message.str(), IsInternal}}};
  }

  Task Work;
  double SecondsReading = 0;
  std::shared_ptr<TaskProgress> Progress;
  host::Child Process;
  Report Result;
};

} // namespace

std::optional<Report> RunningTask::poll(std::chrono::seconds ReadingLimit) {
  bool Runs = Process.drain(
      [&](StringRef Line) { Result = cantFail(json::parse<Report>(Line)); });
  bool IsReading = Progress->Reading >= 0;
  if (Runs) {
    if (IsReading)
      SecondsReading += Process.lap(/*CountsSleep=*/true);
    if (IsReading && SecondsReading > ReadingLimit.count())
      return failure("LLVM did not finish reading the file in " +
                     Twine(ReadingLimit.count()) + " seconds");
    return std::nullopt;
  }
  if (Process.death().empty())
    return std::move(Result);
  if (!IsReading || Process.wasCutOff())
    return failure("regproof's worker died: " + Process.death(),
                   /*IsInternal=*/true);
  if (Process.signal() == SIGSEGV)
    return failure("LLVM's parser crashed: the file is nested too deeply, or "
                   "is corrupt");
  return failure("LLVM cannot read the file: " + Process.death());
}

void runTaskStream(function_ref<std::optional<Task>()> Next,
                   const PoolOptions &Options,
                   function_ref<void(size_t, Report)> OnResult) {
  host::Workspace Temporary;
  std::list<RunningTask> Running;
  size_t Started = 0, Functions = 0;
  while (!host::Workspace::isInterrupted()) {
    while (Running.size() < Options.Jobs)
      if (std::optional<Task> Work = Next())
        Running.emplace_back(std::move(*Work), Started++);
      else
        break;
    if (Running.empty())
      return;
    host::Child::awaitAny(
        map_to_vector(Running,
                      [](const RunningTask &T) { return &T.process(); }),
        200ms);
    if (host::Workspace::isInterrupted())
      return;

    size_t Underway = 0;
    Running.remove_if([&](RunningTask &T) {
      std::optional<Report> R =
          T.poll(std::chrono::seconds(Options.ReadingLimit));
      (R ? Functions : Underway) += T.functions();
      if (R)
        OnResult(T.Index, std::move(*R));
      return R.has_value();
    });
    if (Options.OnProgress)
      Options.OnProgress(Started - Running.size(), Functions + Underway);
  }
}

void runTasks(ArrayRef<Task> Tasks, const PoolOptions &Options,
              function_ref<void(Report)> OnResult) {
  std::map<size_t, Report> Waiting;
  size_t Started = 0, Delivered = 0;
  runTaskStream(
      [&] {
        return Started == Tasks.size() ? std::nullopt
                                       : std::optional(Tasks[Started++]);
      },
      Options,
      [&](size_t Index, Report R) {
        Waiting[Index] = std::move(R);
        for (; Waiting.contains(Delivered); ++Delivered)
          OnResult(std::move(Waiting.extract(Delivered).mapped()));
      });
}

Report runTasks(ArrayRef<Task> Tasks, const PoolOptions &Options) {
  Report All;
  runTasks(Tasks, Options, [&](Report R) { All.merge(std::move(R)); });
  return All;
}

} // namespace regproof::harness
