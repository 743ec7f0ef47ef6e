#include "fuzz/trial/Runner.h"
#include "compat/CodeGen.h"
#include "harness/input/LLVMOptions.h"
#include "harness/input/Load.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include <csignal>

using namespace llvm;
using namespace regproof::harness;

namespace regproof::fuzz {

Runner::Runner(Sandbox &Box, Watcher Watch)
    : Box(Box), Watch(std::move(Watch)) {
  // An allocator may run out of registers, which is no fault.
  onLLVMError(Box.module().getContext(),
              [this](const DiagnosticInfo &) { WasRefused = true; });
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
  Function &F = Box.function();
  Current->Info->deleteMachineFunctionFor(F);
  setSkipped(F, !Box.parse(Body, Current->Info->getOrCreateMachineFunction(F)));
}

void Runner::beforePass(const Function *, StringRef Pass) { LastPass = Pass; }

void Runner::observe(MachineFunction &MF, const Checkpoint &At) {
  if (!WasRefused) {
    if (Watch)
      Watch(MF, At);
    Judge->judge(MF, At);
  }
  if (At.Pass.empty())
    IsValid = Judge->isValidInput();
  // What later passes make of broken code says nothing about them.
  setSkipped(MF.getFunction(), WasRefused || !IsValid || Judge->isBroken());
}

/// LLVM's handler needs a stack of its own to survive endless recursion.
static bool armCrashRecovery() {
  static char Spare[1 << 16];
  stack_t Stack{.ss_sp = Spare, .ss_size = sizeof Spare};
  sigaltstack(&Stack, nullptr);
  CrashRecoveryContext::Enable();
  struct sigaction Action{};
  sigaction(SIGSEGV, nullptr, &Action);
  Action.sa_flags |= SA_ONSTACK;
  return sigaction(SIGSEGV, &Action, nullptr) == 0;
}

Runner::TrialResult Runner::run(StringRef Text, const Recipe &How) {
  ScopedOptions Options(How.Options);
  // Validity depends on whether lanes are tracked.
  std::pair Input(Text.str(),
                  is_contained(How.Options, "-enable-subreg-liveness"));
  JudgeOptions Judging{.NamedPasses = How.Passes,
                       .TrustsInput = Input == LastValid};
  Judging.Proofs.Confirm = false;
  Record Found;
  auto CaseJudge = std::make_unique<FunctionJudge>(Judging, Captures, Found);
  Body = Text;
  Current = &stackFor(How);
  Judge = CaseJudge.get();
  IsValid = WasRefused = false;

  [[maybe_unused]] static const bool IsArmed = armCrashRecovery();
  ScopedFatalErrorHandler Fatal([](void *, const char *, bool) { abort(); });
  if (!CrashRecoveryContext().RunSafely(
          [&] { Current->Passes.run(Box.module()); })) {
    Found.found({.Is = reports::Kind::Crash, .Pass = LastPass.str()});
    // Neither may be in a state to be destroyed.
    BuryPointer(std::move(Stacks[How.arguments()]));
    BuryPointer(std::move(CaseJudge));
  }
  setSkipped(Box.function(), false);

  if (IsValid)
    LastValid = std::move(Input);
  TrialResult Result{IsValid};
  Found.moveTo(Result.Found, {.Target = Box.dialect().Name.str()});
  return Result;
}

} // namespace regproof::fuzz
