// Runs and judges generated functions in this process, thousands of times.

#ifndef REGPROOF_FUZZ_TRIAL_RUNNER_H
#define REGPROOF_FUZZ_TRIAL_RUNNER_H

#include "fuzz/generate/Sandbox.h"
#include "fuzz/ir/IRMaker.h"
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

    /// Null if there is none.
    const reports::Finding *firstError() const {
      auto It = llvm::find_if(Found.Findings,
                              std::mem_fn(&reports::Finding::isError));
      return It == Found.Findings.end() ? nullptr : &*It;
    }
  };

  /// Sees the function at each checkpoint, before it is judged.
  using Watcher =
      std::function<void(llvm::MachineFunction &, const harness::Checkpoint &)>;

  explicit Runner(Sandbox &Box, Watcher Watch = {});

  /// A crash or a hang in a pass is an error finding. The process goes on,
  /// though its memory may be damaged, so a finding counts only once a worker
  /// repeats it.
  TrialResult run(llvm::StringRef Body, const Recipe &How);
  /// The same for a module of IR, and the whole backend. Judges \p OnlyPasses,
  /// or else all.
  TrialResult runBackend(llvm::StringRef Text,
                         llvm::ArrayRef<std::string> OnlyPasses = {});

  /// The same for a whole MIR file, and the passes of its RUN line.
  TrialResult runFile(llvm::StringRef Text);

  const IRMaker &modules() const { return Modules; }

  /// Whether the prover is among the judges.
  bool Proves = true;

private:
  struct Stack {
    harness::Pipeline Passes;
    llvm::MachineModuleInfo *Info;
  };

  void noteRefusals(llvm::LLVMContext &Context);
  /// \returns false after a crash, when neither \p Passes nor \p M may be in a
  /// state to be destroyed.
  bool judge(harness::Pipeline &Passes, llvm::Module &M,
             harness::JudgeOptions Judging, harness::Capturer &Captures,
             TrialResult &Result);
  Stack &stackFor(const Recipe &How);
  void begin(llvm::Module &M) override;
  void beforePass(const llvm::Function *F, llvm::StringRef Pass) override;
  void observe(llvm::MachineFunction &MF,
               const harness::Checkpoint &At) override;

  Sandbox &Box;
  Watcher Watch;
  IRMaker Modules;
  harness::Capturer SandboxCaptures;
  /// Building a pipeline costs more than running one.
  std::map<std::vector<std::string>, std::unique_ptr<Stack>> Stacks;

  /// LLVM and the engine get the same input in turn, and it is judged once.
  std::pair<std::string, bool> LastValid;

  /// Of the case that is running.
  llvm::StringRef Body;
  /// Null for a module of its own.
  Stack *Current = nullptr;
  harness::FunctionJudge *Judge = nullptr;
  llvm::StringRef LastPass;
  bool IsValid = false;
  bool WasRefused = false;
};

} // namespace regproof::fuzz

#endif
