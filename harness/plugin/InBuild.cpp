// A plugin cannot see each pass being added, as the harness does. It can only
// ask for a pass of its own after one that it names, so it names all that run
// between PHI elimination and the end of allocation.

#include "harness/plugin/InBuild.h"
#include "harness/judge/Identity.h"
#include "harness/judge/Judge.h"
#include "harness/judge/Record.h"
#include "harness/pipeline/Probe.h"
#include "reports/Formats.h"
#include "reports/Text.h"
#include "targets/Registers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace regproof::harness {

namespace {

/// Prints an error at once, since LLVM may be about to crash on it.
class Announcer final : public Record {
public:
  Announcer(const MachineFunction &MF, bool IsFromMir,
            const JudgeOptions &Options, Capturer &Captures)
      : From{MF.getFunction().getParent()->getModuleIdentifier(),
             targets::targetName(MF.getTarget(), MF.getFunction()).str(),
             MF.getName().str(),
             IsFromMir ? digestOf(MF) : digestOf(MF.getFunction())},
        Judge(Options, Captures, *this) {}

  void found(reports::Finding F) override {
    F.File = From.File;
    F.Function = From.Function;
    // In one write, since ThinLTO compiles in threads.
    if (F.isError())
      errs() << reports::diagnostic(F) + "\n\n";
    Record::found(std::move(F));
  }

  const FunctionOrigin From;
  FunctionJudge Judge;
};

/// Follows the functions of one pipeline.
class BuildObserver final : public Observer {
public:
  explicit BuildObserver(std::string ReportFolder)
      : ReportFolder(std::move(ReportFolder)) {
    for (const KnownPass &Pass : KnownPasses)
      if (Pass.Traits & KnownPass::Watched)
        Options.OnlyPasses.push_back(localPassName(Pass.Name));
    // What the first leaves is taken as given.
    Options.OnlyPasses.erase(Options.OnlyPasses.begin());
    // A compiler has no business running the code that it compiles.
    Options.Proofs.Confirm = false;
    Options.Illustrate = !this->ReportFolder.empty();
  }

  void beforePass(const Function *, StringRef) override {}
  void observe(MachineFunction &MF, const Checkpoint &At) override;
  void end(Module &M);

private:
  std::string ReportFolder;
  JudgeOptions Options;
  Capturer Captures;
  DenseMap<const Function *, std::unique_ptr<Announcer>> Underway;
  const Function *Last = nullptr;
  reports::Report Result;
};

/// Owns the observer for as long as the pipeline lasts.
struct Keeper final : ImmutablePass {
  static inline char ID;
  explicit Keeper(std::string ReportFolder)
      : ImmutablePass(ID), Watcher(std::move(ReportFolder)) {}
  bool doFinalization(Module &M) override {
    Watcher.end(M);
    return false;
  }
  BuildObserver Watcher;
};

} // namespace

void BuildObserver::observe(MachineFunction &MF, const Checkpoint &At) {
  const Function *F = &MF.getFunction();
  // The watched passes finish one function before they begin the next.
  if (!At.Pass.empty())
    if (auto Done = Underway.find(std::exchange(Last, F));
        Done != Underway.end() && Done->first != F) {
      Done->second->moveTo(Result, Done->second->From);
      Underway.erase(Done);
    }
  std::unique_ptr<Announcer> &Mine = Underway[F];
  if (!Mine)
    Mine = std::make_unique<Announcer>(MF, At.Pass.empty(), Options, Captures);
  Mine->Judge.judge(MF, At);
}

static Error writeInto(StringRef Folder, const Module &M,
                       const reports::Report &R) {
  SmallString<128> Path;
  sys::fs::createUniquePath(Folder + "/" +
                                sys::path::filename(M.getModuleIdentifier()) +
                                ".%%%%%%%%%%%%.json",
                            Path, /*MakeAbsolute=*/false);
  if (std::error_code EC = sys::fs::create_directories(Folder))
    return createFileError(Folder, EC);
  return reports::writeReport(R, Path);
}

void BuildObserver::end(Module &M) {
  if (auto Done = Underway.find(std::exchange(Last, nullptr));
      Done != Underway.end())
    Done->second->moveTo(Result, Done->second->From);
  Underway.clear();
  Captures = {};
  reports::Report Whole = std::exchange(Result, {});
  Whole.stamp();
  Whole.Inputs = {M.getModuleIdentifier()};
  if (!ReportFolder.empty() && Whole.totals().Functions)
    if (Error E = writeInto(ReportFolder, M, Whole))
      M.getContext().emitError("regproof: " + toString(std::move(E)));
}

/// Of the pipeline that this thread is building.
static thread_local Observer *Current;

static Pass *createProbe(StringRef After) {
  auto *New = new Probe(*Current);
  // Which pass comes next is not known, so be ready to prove any.
  New->At = Checkpoint{.Pass = After, .Next = "register-coalescer"};
  return New;
}

/// LLVM makes an inserted pass from its ID, with no argument, and once for each
/// time that the pass before it runs. So each watched pass has its own ID.
template <size_t Index> static void insertProbe(TargetPassConfig &Config) {
  if (!(KnownPasses[Index].Traits & KnownPass::Watched))
    return;
  static char ID;
  static const std::string Name = "regproof-probe-" + utostr(Index);
  static const std::string Watched = localPassName(KnownPasses[Index].Name);
  static const PassInfo Info(
      Name, Name, &ID, [] { return createProbe(Watched); },
      /*isCFGOnly=*/false, /*is_analysis=*/false);
  [[maybe_unused]] static const bool IsRegistered =
      (PassRegistry::getPassRegistry()->registerPass(Info), true);
  if (const PassInfo *Target = Pass::lookupPassInfo(Watched))
    Config.insertPass(Target->getTypeInfo(), &ID);
}

void checkInBuild(legacy::PassManagerBase &Passes, TargetPassConfig &Config,
                  std::string ReportFolder) {
  auto *Owner = new Keeper(std::move(ReportFolder));
  Passes.add(Owner);
  Current = &Owner->Watcher;
  // For MIR that enters the pipeline after PHI elimination.
  Passes.add(createProbe(""));
  [&]<size_t... Index>(std::index_sequence<Index...>) {
    (insertProbe<Index>(Config), ...);
  }(std::make_index_sequence<std::size(KnownPasses)>());
}

} // namespace regproof::harness
