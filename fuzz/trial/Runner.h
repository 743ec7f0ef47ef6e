// Runs and judges generated functions in this process, thousands of times.

#ifndef REGPROOF_FUZZ_TRIAL_RUNNER_H
#define REGPROOF_FUZZ_TRIAL_RUNNER_H

#include "fuzz/generate/Sandbox.h"
#include "fuzz/trial/Case.h"
#include "harness/judge/Judge.h"
#include "harness/judge/Record.h"

namespace regproof::fuzz {

class Runner final : private harness::Observer {
public:
  struct TrialResult {
    /// Whether the function could be read and was free of errors as it stood.
    bool IsValid = false;
    reports::Report Found;
  };

  /// Sees the function at each checkpoint, before it is judged.
  using Watcher =
      std::function<void(llvm::MachineFunction &, const harness::Checkpoint &)>;

  explicit Runner(Sandbox &Box, Watcher Watch = {});

  /// A crash in a pass is an error finding. The process goes on, though its
  /// memory may be damaged, so a finding counts only once a worker repeats it.
  TrialResult run(llvm::StringRef Body, const Recipe &How);

private:
  struct Stack {
    harness::Pipeline Passes;
    llvm::MachineModuleInfo *Info;
  };

  Stack &stackFor(const Recipe &How);
  void begin(llvm::Module &M) override;
  void beforePass(const llvm::Function *F, llvm::StringRef Pass) override;
  void observe(llvm::MachineFunction &MF,
               const harness::Checkpoint &At) override;

  Sandbox &Box;
  Watcher Watch;
  harness::Capturer Captures;
  /// Building a pipeline costs more than running one.
  std::map<std::vector<std::string>, std::unique_ptr<Stack>> Stacks;

  /// LLVM and the engine get the same input in turn, and it is judged once.
  std::pair<std::string, bool> LastValid;

  /// Of the case that is running.
  llvm::StringRef Body;
  Stack *Current = nullptr;
  harness::FunctionJudge *Judge = nullptr;
  llvm::StringRef LastPass;
  bool IsValid = false;
  bool WasRefused = false;
};

} // namespace regproof::fuzz

#endif
