// `regproof check` and `regproof prove`, as tasks for the pool.

#ifndef REGPROOF_HARNESS_RUN_CHECK_H
#define REGPROOF_HARNESS_RUN_CHECK_H

#include "harness/input/Machine.h"
#include "harness/input/Recipe.h"
#include "harness/judge/Options.h"
#include "harness/workers/Pool.h"

namespace regproof::harness {

struct Checkpoint;
class FunctionJudge;
struct LoadedModule;

struct CheckOptions {
  MachineChoice Machine;
  JudgeOptions Judging;
  /// llc's -run-pass, which is for MIR. Without it IR runs the whole backend,
  /// and MIR the part that -start-before and its kin name, if any.
  std::vector<std::string> Passes;
  /// Run on each file what its RUN lines say, in place of Passes.
  bool FollowRunLines = false;
  bool UseEngine = false;
  /// The functions to check; all if empty.
  std::vector<std::string> OnlyFunctions;
  /// Seconds for one function.
  double Timeout = 60;
  /// Where to write the resulting MIR, if anywhere.
  std::string Output;
  /// The options above as the user spelled them, for each finding's replay.
  std::vector<std::string> Spelled;
  /// Called in the worker at each checkpoint of a function that is checked,
  /// once it is judged.
  std::function<void(llvm::MachineFunction &, const Checkpoint &,
                     const FunctionJudge &)>
      AfterJudging;
};

/// \p Base, to run the passes of \p How. Its options need a ScopedOptions.
CheckOptions optionsFor(const Recipe &How, CheckOptions Base);

/// For a replay: \p Path so spelled that it cannot be read as an option, and
/// the option that picks function \p Name.
std::string pathArgument(const std::string &Path);
std::string functionOption(llvm::StringRef Name);

/// Tasks that check the share \p Mine of \p Files. A file is shared out by
/// function where whole ones would leave shards or \p Jobs idle. \p Options
/// must outlive the tasks.
std::vector<Task> checkTasks(llvm::ArrayRef<std::string> Files,
                             const CheckOptions &Options, unsigned Jobs = 1,
                             reports::Shard Mine = {});

/// Checks \p Loaded in workers, each of which first applies \p Edit, if any, to
/// its own copy. \p Loaded itself does not change.
reports::Report checkLoaded(LoadedModule &Loaded, const CheckOptions &Options,
                            llvm::function_ref<void()> Edit = {});

/// Tasks that prove each function of \p After against that of the same name in
/// \p Before, and judge its liveness.
std::vector<Task> proveTasks(const std::string &Before,
                             const std::string &After,
                             const CheckOptions &Options, unsigned Jobs = 1);

} // namespace regproof::harness

#endif
