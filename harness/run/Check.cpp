#include "harness/judge/Judge.h"
#include "harness/judge/Offspring.h"
#include "harness/run/Parts.h"
#include "host/Child.h"
#include "reports/Output.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/BuryPointer.h"

using namespace llvm;

namespace regproof::harness {

namespace {

/// Judges one worker's share of a module while the passes run over it.
class ShareObserver final : public Observer {
public:
  ShareObserver(LoadedModule &Loaded, const Share &Work,
                const CheckOptions &Options, Channel &Out);

  void begin(Module &M) override;
  void beforePass(const Function *F, StringRef Pass) override;
  void observe(MachineFunction &MF, const Checkpoint &At) override;

  /// The only pass is LLVM's interval analysis, which the user did not ask for.
  bool OnlyAnalyses = false;
  /// Whether LLVM has refused a function, so that its output is not whole.
  bool Refused = false;

private:
  struct Subject {
    unsigned Index;
    /// Null once there is no more to say.
    std::unique_ptr<FunctionJudge> Judge;
  };

  void turnTo(const Function *F);
  void refuse(const DiagnosticInfo &Info);

  LoadedModule &Loaded;
  const Share &Work;
  const CheckOptions &Options;
  JudgeOptions Judging;
  Channel &Out;
  Capturer Captures;
  DenseMap<const Function *, Subject> Subjects;
  std::optional<OffspringJudge> Offspring;
  const Function *CurrentFunction = nullptr;
  Subject *Current = nullptr;
  /// A judge's own question can make LLVM refuse the function, so it may still
  /// be at work.
  std::unique_ptr<FunctionJudge> Dismissed;
};

} // namespace

/// Machine passes skip a function with this linkage.
static void keepFromMachinePasses(Function &F) {
  F.setLinkage(GlobalValue::AvailableExternallyLinkage);
}

/// Unlike a declaration, this leaves the code of callers as it was.
static void replaceWithStub(Function &F) {
  for (BasicBlock &BB : F)
    BB.dropAllReferences();
  while (!F.empty())
    F.back().eraseFromParent();
  new UnreachableInst(F.getContext(),
                      BasicBlock::Create(F.getContext(), "", &F));
}

/// LLVM never analyses allocated code so, and may assert on it.
static bool canHaveIntervals(const MachineRegisterInfo &MRI) {
  auto Used = make_filter_range(
      map_range(seq(MRI.getNumVirtRegs()), Register::index2VirtReg),
      [&](Register R) { return !MRI.reg_nodbg_empty(R); });
  return MRI.tracksLiveness() && !Used.empty() &&
         all_of(Used, [&](Register R) { return MRI.getRegClassOrNull(R); });
}

ShareObserver::ShareObserver(LoadedModule &Loaded, const Share &Work,
                             const CheckOptions &Options, Channel &Out)
    : Loaded(Loaded), Work(Work), Options(Options), Judging(Options.Judging),
      Out(Out) {
  Judging.ProofsFail = Work.ProofsFail;
  Judging.DrawBefore = Work.DrawBefore;
  Judging.MayGoAgain = true;
  Judging.KeptPasses = Work.KeptPasses;
  for (unsigned Index : Work.Functions) {
    const LoadedFunction &F = Loaded.Functions[Index];
    Subjects[F.Definition] = {Index, std::make_unique<FunctionJudge>(
                                         Judging, Captures, Out, &F.Spelling)};
  }
  onLLVMError(*Loaded.Context,
              [this](const DiagnosticInfo &Info) { refuse(Info); });
}

void ShareObserver::begin(Module &M) {
  Offspring.emplace(M, Judging, Captures);
  if (!Options.Output.empty() && !Work.AfterDeath)
    return;
  for (Function &F : M) {
    if (F.isDeclaration() || Subjects.contains(&F))
      continue;
    if (!Loaded.IsMir)
      replaceWithStub(F);
    if (Loaded.IsMir || Work.AfterDeath)
      keepFromMachinePasses(F);
  }
}

void ShareObserver::turnTo(const Function *F) {
  if (F == std::exchange(CurrentFunction, F))
    return;
  auto It = Subjects.find(F);
  Current = It == Subjects.end() ? nullptr : &It->second;
  Out.turnTo(Current ? Current->Index : NoFunction);
}

void ShareObserver::beforePass(const Function *F, StringRef Pass) {
  turnTo(F);
  Out.enter(Stage::Pass, Pass);
}

void ShareObserver::observe(MachineFunction &MF, const Checkpoint &At) {
  turnTo(&MF.getFunction());
  if (!Current || !Current->Judge)
    return;
  Current->Judge->judge(MF, At);
  if (Current->Judge)
    Offspring->judgeCallees(MF, At, Out);
  if (Options.AfterJudging && Current->Judge)
    Options.AfterJudging(MF, At, *Current->Judge);
  if (!Current->Judge)
    return;
  if (OnlyAnalyses &&
      (Current->Judge->isBroken() || !canHaveIntervals(MF.getRegInfo())))
    keepFromMachinePasses(MF.getFunction());
  else if (!At.Next.empty())
    return;
  Current->Judge.reset();
  Out.finish();
}

/// After an error LLVM goes on with code that need not be valid.
void ShareObserver::refuse(const DiagnosticInfo &Info) {
  Refused = true;
  if (CurrentFunction && (!Current || !Current->Judge))
    return;
  reports::Problem Why{Loaded.Path, 0, "LLVM cannot compile "};
  if (Current) {
    const LoadedFunction &F = Loaded.Functions[Current->Index];
    Why.Line = F.Line;
    Why.Message += "'" + F.Name + "'";
    Dismissed = std::move(Current->Judge);
  } else {
    Why.Message += "the module";
  }
  Why.Message += ": " + messageOf(Info);
  Out.refuse(Why);
}

static Error checkShare(LoadedModule &Loaded, const Share &Work,
                        const CheckOptions &Options, Channel &Out) {
  ShareObserver Watcher(Loaded, Work, Options, Out);
  PipelineChoice Choice{.FromMir = Loaded.IsMir,
                        .RunBackend =
                            !Loaded.IsMir ||
                            (Options.Passes.empty() && isBackendLimited()),
                        .Passes = Options.Passes,
                        .UseEngine = Options.UseEngine};
  erase(Choice.Passes, "none");

  // After a death the output would lack a function.
  std::string Mir;
  raw_string_ostream MirStream(Mir);
  if (!Options.Output.empty() && !Work.AfterDeath)
    Choice.Output = &MirStream;
  if (!Choice.RunBackend && Choice.Passes.empty() && !Choice.Output) {
    Watcher.OnlyAnalyses = true;
    Choice.Passes = {"liveintervals"};
  }

  Expected<Pipeline> Passes = Pipeline::create(
      *Loaded.Machine, std::move(Loaded.MachineCode), Choice, Watcher);
  if (!Passes)
    return Passes.takeError();
  Passes->run(*Loaded.IR);
  if (AreStatisticsEnabled())
    PrintStatistics(errs());
  if (!Choice.Output || Watcher.Refused)
    return Error::success();
  Out.turnTo(NoFunction);
  Out.enter(Stage::Output, "");
  return reports::writeFile(Options.Output, Mir);
}

static Batch batchOf(LoadedModule &Loaded, const CheckOptions &Options,
                     function_ref<void()> Edit = {}) {
  Batch All{
      .Work =
          [&, Edit](const Share &Work, Channel &Out) {
            if (Edit)
              Edit();
            return checkShare(Loaded, Work, Options, Out);
          },
      .Proves = [&](StringRef Pass) { return Options.Judging.proves(Pass); },
      .Illustrate = Options.Judging.Illustrate};
  for (const LoadedFunction &F : Loaded.Functions)
    All.Functions.push_back(originOf(Loaded, F, "check", Loaded.Path, Options));
  return All;
}

reports::Report checkLoaded(LoadedModule &Loaded, const CheckOptions &Options,
                            function_ref<void()> Edit) {
  TaskProgress Unwatched;
  return supervisePart(batchOf(Loaded, Options, Edit), {}, Options, Unwatched);
}

CheckOptions optionsFor(const Recipe &How, CheckOptions Base) {
  Base.Passes = How.Passes;
  for (StringRef Pass : How.Passes)
    if (Pass != "none" && Pass != "machineverifier")
      Base.Judging.NamedPasses.emplace_back(Base.UseEngine ? enginePassFor(Pass)
                                                           : Pass);
  if (Base.UseEngine)
    Base.Judging.NamedPasses.emplace_back(reports::AnyEnginePass);
  return Base;
}

Expected<reports::Report> checkPart(const Source &From, Part Mine,
                                    const CheckOptions &Options,
                                    TaskProgress &Progress) {
  Expected<LoadedModule> Loaded = loadModule(From, Options.Machine);
  if (!Loaded)
    return Loaded.takeError();
  if (!Loaded->IsMir && !Options.Passes.empty())
    return createStringError("-run-pass needs MIR; narrow the backend of IR "
                             "with --pass or -stop-after, or add to it with "
                             "--insert-after");
  Batch All = batchOf(*Loaded, Options);
  std::shared_ptr<bool> IsWhole = host::makeShared<bool>();
  All.Work = [&, Work = All.Work](const Share &Mine, Channel &Out) {
    Error E = Work(Mine, Out);
    *IsWhole |= !Mine.AfterDeath;
    return E;
  };
  std::vector<uint64_t> Sizes;
  for (const LoadedFunction &F : Loaded->Functions)
    Sizes.push_back(1 + (Loaded->IsMir
                             ? Loaded->machineFunction(F).getInstructionCount()
                             : F.Definition->getInstructionCount()));
  reports::Report Result = supervisePart(All, Mine, Options, Progress, Sizes);
  if (!Options.Output.empty() && !*IsWhole && Result.totals().Functions &&
      Result.Problems.empty() && !Result.count(reports::Severity::Error))
    Result.Problems.push_back(
        {Options.Output, 0,
         "not written, since the worker had to be stopped; raise --timeout"});
  // This process ends soon, and freeing a large module takes long.
  BuryPointer(new LoadedModule(std::move(*Loaded)));
  return Result;
}

} // namespace regproof::harness
