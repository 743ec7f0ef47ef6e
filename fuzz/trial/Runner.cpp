#include "fuzz/trial/Runner.h"
#include "compat/CodeGen.h"
#include "fuzz/generate/Exotic.h"
#include "fuzz/midway/MirModule.h"
#include "fuzz/trial/Recovery.h"
#include "harness/input/LLVMOptions.h"
#include "harness/input/Load.h"
#include "harness/pipeline/Plugins.h"
#include "llvm/Support/BuryPointer.h"

using namespace llvm;
using namespace regproof::harness;

namespace regproof::fuzz {

Runner::Runner(Sandbox &Box, Watcher Watch)
    : Box(Box), Watch(std::move(Watch)),
      Modules(Box.dialect(), Box.module().getDataLayout()) {
  noteRefusals(Box.module().getContext());
}

/// An allocator may run out of registers, which is no fault.
void Runner::noteRefusals(LLVMContext &Context) {
  onLLVMError(Context, [this](const DiagnosticInfo &) { WasRefused = true; });
}

Runner::Stack &Runner::stackFor(const Recipe &How) {
  std::unique_ptr<Stack> &Entry = Stacks[How.arguments()];
  if (Entry)
    return *Entry;
  auto Code = std::make_unique<MachineModuleInfoWrapperPass>(
      &compat::forCodeGen(Box.machine()));
  MachineModuleInfo *Info = &Code->getMMI();
  Expected<Pipeline> Passes = Pipeline::create(
      Box.machine(), std::move(Code),
      {.FromMir = true, .RunBackend = false, .Passes = How.Passes}, *this);
  if (!Passes)
    report_fatal_error(Passes.takeError(), /*gen_crash_diag=*/false);
  Entry = std::make_unique<Stack>(Stack{std::move(*Passes), Info});
  return *Entry;
}

/// Machine passes skip a function with this linkage.
static void setSkipped(Function &F, bool IsSkipped) {
  F.setLinkage(IsSkipped ? GlobalValue::AvailableExternallyLinkage
                         : GlobalValue::ExternalLinkage);
}

void Runner::begin(Module &) {
  if (!Current)
    return;
  Function &F = Box.function();
  Current->Info->deleteMachineFunctionFor(F);
  setSkipped(F, !Box.parse(Body, Current->Info->getOrCreateMachineFunction(F)));
}

void Runner::beforePass(const Function *, StringRef Pass) {
  LastPass = Pass;
  watchForHang(true);
}

void Runner::observe(MachineFunction &MF, const Checkpoint &At) {
  watchForHang(false);
  if (!WasRefused) {
    if (Watch)
      Watch(MF, At);
    Judge->judge(MF, At);
  }
  if (At.Pass.empty())
    IsValid = Judge->isValidInput();
  // What later passes make of broken code says nothing about them.
  if (WasRefused || !IsValid || Judge->isBroken())
    setSkipped(MF.getFunction(), true);
}

bool Runner::judge(Pipeline &Passes, Module &M, JudgeOptions Judging,
                   Capturer &Captures, TrialResult &Result) {
  Judging.Prove = Proves;
  Judging.Proofs.Confirm = false;
  Record Found;
  auto CaseJudge = std::make_unique<FunctionJudge>(Judging, Captures, Found);
  Judge = CaseJudge.get();
  WasRefused = false;
  std::optional<Mishap> Death = mishapOf([&] { Passes.run(M); });
  if (Death) {
    Found.found(
        {.Is = Death->IsHang ? reports::Kind::Hang : reports::Kind::Crash,
         .Pass = LastPass.str(),
         .Cause = Death->Frame});
    BuryPointer(std::move(CaseJudge));
  }
  Result.IsValid = IsValid;
  Found.moveTo(Result.Found, {.Target = Box.dialect().Name.str()});
  return !Death;
}

Runner::TrialResult Runner::run(StringRef Text, const Recipe &How) {
  ScopedOptions Options(How.Options);
  // Validity depends on whether lanes are tracked.
  std::pair Input(Text.str(), is_contained(How.Options, ForcedLanes));
  Body = Text;
  Current = &stackFor(How);
  IsValid = false;
  TrialResult Result;
  if (!judge(Current->Passes, Box.module(),
             {.NamedPasses = How.Passes, .TrustsInput = Input == LastValid},
             SandboxCaptures, Result))
    BuryPointer(std::move(Stacks[How.arguments()]));
  setSkipped(Box.function(), false);
  if (IsValid)
    LastValid = std::move(Input);
  return Result;
}

Runner::TrialResult Runner::runBackend(StringRef Text,
                                       ArrayRef<std::string> OnlyPasses) {
  TrialResult Result;
  auto Context = std::make_unique<LLVMContext>();
  std::unique_ptr<Module> M = Modules.parse(Text, *Context);
  if (!M)
    return Result;
  noteRefusals(*Context);
  Current = nullptr;
  IsValid = true;
  auto Passes = std::make_unique<Pipeline>(
      cantFail(Pipeline::create(Box.machine(),
                                std::make_unique<MachineModuleInfoWrapperPass>(
                                    &compat::forCodeGen(Box.machine())),
                                {}, *this)));
  static const std::vector<std::string> Loaded = pluginPasses();
  Capturer Captures;
  if (!judge(*Passes, *M, {.OnlyPasses = OnlyPasses, .NamedPasses = Loaded},
             Captures, Result)) {
    BuryPointer(std::move(Passes));
    BuryPointer(std::move(M));
    BuryPointer(std::move(Context));
  }
  return Result;
}

Runner::TrialResult Runner::runFile(StringRef Text) {
  TrialResult Result;
  std::unique_ptr<MirModule> M;
  if (mishapOf([&] { M = MirModule::read(Text, Box.machine()); }) || !M)
    return Result;
  noteRefusals(M->Context);
  Current = nullptr;
  IsValid = false;
  std::vector<std::string> Named = recipeIn(Text).Passes;
  std::optional<Pipeline> Made = expectedToOptional(Pipeline::create(
      Box.machine(), std::move(M->Code),
      {.FromMir = true, .RunBackend = false, .Passes = Named}, *this));
  if (!Made)
    return Result;
  auto Passes = std::make_unique<Pipeline>(std::move(*Made));
  if (Capturer Captures;
      !judge(*Passes, *M->IR, {.NamedPasses = Named}, Captures, Result)) {
    BuryPointer(std::move(Passes));
    BuryPointer(std::move(M));
  }
  return Result;
}

} // namespace regproof::fuzz
