#include "harness/pipeline/Pipeline.h"
#include "compat/Passes.h"
#include "engine/passes/Passes.h"
#include "harness/input/LLVMOptions.h"
#include "harness/passes/Table.h"
#include "harness/pipeline/Insertion.h"
#include "harness/pipeline/Probing.h"
#include "harness/pipeline/Skips.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/PassInfo.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace regproof::harness {

struct Pipeline::Manager {
  SkipDetector Skips;
  legacy::PassManager Unobserved;
  ProbingManager Observed;

  /// The judge runs the verifier itself; LLVM's would abort.
  explicit Manager(Observer &Watcher)
      : Observed(Unobserved, Watcher, &Skips, /*KeepsVerifier=*/false) {}
};

/// Passes have no run-time type, but one on machine code must ask for it.
bool usesMachineCode(const Pass &P) {
  AnalysisUsage Usage;
  P.getAnalysisUsage(Usage);
  return is_contained(Usage.getRequiredSet(),
                      &MachineModuleInfoWrapperPass::ID);
}

bool isBackendLimited() {
  return TargetPassConfig::hasLimitedCodeGenPipeline();
}

bool isRegisteredPass(StringRef Name) { return Pass::lookupPassInfo(Name); }

static Expected<const PassInfo *> findPass(StringRef Name) {
  if (const PassInfo *Info = Pass::lookupPassInfo(Name))
    return Info;
  return createStringError("unknown pass '" + Name + "'");
}

/// The pass that -start-before or one of its kin names, without its instance.
static StringRef limitingPass(StringRef Limit) {
  auto *Option =
      static_cast<cl::opt<std::string> *>(cl::getRegisteredOptions()[Limit]);
  return StringRef(*Option).split(',').first;
}

Error checkPassNames(ArrayRef<std::string> Passes) {
  SmallVector<StringRef> Names(Passes.begin(), Passes.end());
  for (StringRef Limit : PipelineLimits)
    if (!limitingPass(Limit).empty())
      Names.push_back(limitingPass(Limit));
  for (StringRef Name : Names)
    if (Error E = findPass(Name).takeError())
      return E;
  return Error::success();
}

static Error addNamedPass(legacy::PassManagerBase &Passes,
                          TargetPassConfig &Config, StringRef Name) {
  Expected<const PassInfo *> Info = findPass(Name);
  if (!Info)
    return Info.takeError();
  if (IdentifyingPassPtr Other =
          Config.getPassSubstitution((*Info)->getTypeInfo());
      Other.isValid() && !Other.isInstance())
    if (const PassInfo *Substitute = Pass::lookupPassInfo(Other.getID());
        Substitute && isOwnPass(Substitute->getPassArgument()))
      *Info = Substitute;
  if (!(*Info)->getNormalCtor())
    return createStringError("pass '" + Name + "' cannot be run by name");
  Passes.add((*Info)->createPass());
  return Error::success();
}

Expected<Pipeline>
Pipeline::create(TargetMachine &Machine,
                 std::unique_ptr<MachineModuleInfoWrapperPass> MachineCode,
                 const PipelineChoice &Choice, Observer &Watcher) {
  Expected<Insertion> Inserted = Insertion::asked();
  if (!Inserted)
    return Inserted.takeError();
  if (Choice.UseEngine)
    Inserted->After = enginePassFor(Inserted->After);

  auto Made = std::make_unique<Manager>(Watcher);
  ProbingManager &Passes = Made->Observed;
  Passes.add(new TargetLibraryInfoWrapperPass(Machine.getTargetTriple()));
  compat::addRuntimeLibrary(Passes, Machine);
  TargetPassConfig *Config =
      compat::forCodeGen(Machine).createPassConfig(Passes);
  // The loader has verified the IR.
  Config->setDisableVerify(true);
  if (Choice.UseEngine)
    engine::substituteEnginePasses(*Config);
  Passes.add(Config);
  Passes.add(MachineCode.release());
  // Plugins add their passes here, as they do in llc.
  compat::runPipelineHooks(Machine, Passes, Config);

  Made->Unobserved.add(
      createModuleProbe([&Watcher](Module &M) { Watcher.begin(M); }));
  if (Choice.FromMir)
    Passes.addCheckpoint("");
  if (Choice.RunBackend) {
    Inserted->applyTo(*Config);
    // LLVM inserts nothing after a pass that it does not run.
    bool StartsThere = Inserted->After == limitingPass("start-after");
    if (StartsThere)
      for (StringRef Name : Inserted->Passes)
        cantFail(addNamedPass(Passes, *Config, Name));
    if (Config->addISelPasses())
      return createStringError("the target cannot select instructions");
    Config->addMachinePasses();
    if (all_of(Passes.machinePasses(), [](StringRef Name) {
          return hasTrait(Name, KnownPass::IgnoresLimits);
        }))
      return createStringError(
          "no machine pass of this pipeline lies within -" +
          TargetPassConfig::getLimitedCodeGenPipelineReason());
    // Limits may leave both out, and then the passes count as never run.
    auto Has = [&](StringRef Name) {
      return is_contained(Passes.machinePasses(), Name);
    };
    if (!Inserted->After.empty() && !StartsThere && !Has(Inserted->After) &&
        (!isBackendLimited() || any_of(Inserted->Passes, Has)))
      return Inserted->misplaced();
  }
  for (StringRef Name : Inserted->appliedTo(Choice.Passes))
    if (Error E = addNamedPass(Passes, *Config, Name))
      return E;
  Config->setInitialized();

  if (Choice.Output)
    Made->Unobserved.add(createPrintMIRPass(*Choice.Output));
  Made->Unobserved.add(createFreeMachineFunctionPass());
  return Pipeline(std::move(Made));
}

Pipeline::Pipeline(std::unique_ptr<Manager> Passes)
    : Passes(std::move(Passes)) {}
Pipeline::Pipeline(Pipeline &&) noexcept = default;
Pipeline::~Pipeline() = default;

void Pipeline::run(Module &M) {
  M.getContext().setOptPassGate(Passes->Skips);
  Passes->Unobserved.run(M);
  M.getContext().setOptPassGate(getGlobalPassGate());
}

} // namespace regproof::harness
