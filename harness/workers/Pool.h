// Runs tasks side by side, each in a process of its own.

#ifndef REGPROOF_HARNESS_WORKERS_POOL_H
#define REGPROOF_HARNESS_WORKERS_POOL_H

#include "reports/Report.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <atomic>
#include <functional>

namespace regproof::harness {

/// What a task has done so far, in memory that it shares with the pool.
struct TaskProgress {
  std::atomic<unsigned> Functions = 0;
  /// The index in Task::Files of the one that it is reading, if any.
  std::atomic<int> Reading = 0;
};

struct Task {
  std::vector<std::string> Files;
  /// Runs in the task's own process.
  std::function<llvm::Expected<reports::Report>(TaskProgress &)> Run;
};

struct PoolOptions {
  unsigned Jobs = 1;
  /// Seconds for reading one task's files.
  unsigned ReadingLimit = 300;
  /// Called several times a second with the tasks and functions that are done.
  std::function<void(size_t Tasks, size_t Functions)> OnProgress;
};

/// Starts what \p Next gives whenever a worker is free, until it gives nothing
/// and no task runs. \p OnResult gets each task's number and its report. A
/// signal ends the tasks, then their temporary files, and then this process.
void runTaskStream(llvm::function_ref<std::optional<Task>()> Next,
                   const PoolOptions &Options,
                   llvm::function_ref<void(size_t, reports::Report)> OnResult);

/// Calls \p OnResult for each task in order, as soon as it can. A task that
/// fails or dies gives a report with a problem.
void runTasks(llvm::ArrayRef<Task> Tasks, const PoolOptions &Options,
              llvm::function_ref<void(reports::Report)> OnResult);

/// The results of runTasks, merged.
reports::Report runTasks(llvm::ArrayRef<Task> Tasks,
                         const PoolOptions &Options = {});

} // namespace regproof::harness

#endif
