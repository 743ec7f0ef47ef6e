// Runs LLVM's own passes, unmodified, with an observer between each two.

#ifndef REGPROOF_HARNESS_PIPELINE_PIPELINE_H
#define REGPROOF_HARNESS_PIPELINE_PIPELINE_H

#include "llvm/Support/Error.h"
#include <memory>

namespace llvm {
class Function;
class LiveIntervals;
class LiveVariables;
class MachineFunction;
class MachineModuleInfo;
class MachineModuleInfoWrapperPass;
class Module;
class Pass;
class TargetMachine;
class VirtRegMap;
} // namespace llvm

namespace regproof::harness {

/// A machine function between two passes.
struct Checkpoint {
  /// llc's name for the pass that has just run; empty before the first.
  llvm::StringRef Pass;
  /// The next machine pass; empty after the last.
  llvm::StringRef Next;
  /// Whether all other functions get here before this one goes on.
  bool Waits = false;
  /// Whether the pass was told to leave this function alone.
  bool WasSkipped = false;

  /// The analyses as the passes so far have kept them, where they have. Fresh
  /// ones would hide just the faults that we look for.
  const llvm::LiveIntervals *Intervals = nullptr;
  llvm::LiveVariables *Variables = nullptr;
  const llvm::VirtRegMap *Assignment = nullptr;
  /// Through which LLVM's verifier finds the same.
  llvm::Pass *Analyses = nullptr;
  /// For printing the function.
  const llvm::MachineModuleInfo *Module = nullptr;
};

class Observer {
public:
  virtual ~Observer() = default;
  /// Before any pass, but after each has seen the whole module.
  virtual void begin(llvm::Module &) {}
  /// \p F is null for a pass over the whole module.
  virtual void beforePass(const llvm::Function *F, llvm::StringRef Pass) = 0;
  virtual void observe(llvm::MachineFunction &MF, const Checkpoint &At) = 0;
};

struct PipelineChoice {
  /// Whether the input is already machine code.
  bool FromMir = false;
  /// Run the backend, as far as -start-before and its kin allow, not Passes.
  bool RunBackend = true;
  std::vector<std::string> Passes;
  /// Put the engine's passes in place of LLVM's.
  bool UseEngine = false;
  /// Where to print the resulting MIR, if anywhere.
  llvm::raw_ostream *Output = nullptr;
};

/// Whether -start-before or one of its kin is given.
bool isBackendLimited();

/// Whether this LLVM, or a plugin, has registered a pass of this name.
bool isRegisteredPass(llvm::StringRef Name);

/// Whether \p P works on machine code.
bool usesMachineCode(const llvm::Pass &P);

/// Fails on a name that is no pass, here or in -start-before and its kin.
llvm::Error checkPassNames(llvm::ArrayRef<std::string> Passes);

class Pipeline {
public:
  /// \p Machine and \p Watcher must outlive the result.
  static llvm::Expected<Pipeline>
  create(llvm::TargetMachine &Machine,
         std::unique_ptr<llvm::MachineModuleInfoWrapperPass> MachineCode,
         const PipelineChoice &Choice, Observer &Watcher);
  Pipeline(Pipeline &&) noexcept;
  ~Pipeline();

  /// Frees each machine function after its last pass.
  void run(llvm::Module &M);

private:
  struct Manager;
  explicit Pipeline(std::unique_ptr<Manager> Passes);
  std::unique_ptr<Manager> Passes;
};

} // namespace regproof::harness

#endif
