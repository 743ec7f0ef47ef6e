#include "harness/plugin/InBuild.h"
#include "harness/judge/Identity.h"
#include "harness/judge/Judge.h"
#include "harness/judge/Offspring.h"
#include "harness/judge/Record.h"
#include "harness/pipeline/Probing.h"
#include "harness/plugin/Redirect.h"
#include "reports/Formats.h"
#include "reports/Text.h"
#include "targets/Registers.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/Module.h"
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
        Judge(Options, Captures, *this) {
    From.IsEndToEnd = !IsFromMir && !isBackendLimited();
  }

  void found(reports::Finding F) override {
    F.File = From.File;
    F.Function = From.Function;
    // In one write, since ThinLTO compiles in threads.
    if (F.isError())
      errs() << reports::diagnostic(F) + "\n\n";
    Record::found(std::move(F));
  }

  FunctionOrigin From;
  FunctionJudge Judge;
};

/// Follows the functions of one pipeline.
class BuildObserver final : public Observer {
public:
  explicit BuildObserver(std::string ReportFolder)
      : ReportFolder(std::move(ReportFolder)) {
    // A compiler has no business running the code that it compiles.
    Options.Proofs.Confirm = false;
    Options.Illustrate = !this->ReportFolder.empty();
  }

  void begin(Module &M) override { Offspring.emplace(M, Options, Captures); }
  void beforePass(const Function *, StringRef) override {}
  void observe(MachineFunction &MF, const Checkpoint &At) override;
  void end(Module &M);

private:
  std::string ReportFolder;
  JudgeOptions Options;
  Capturer Captures;
  DenseMap<const Function *, std::unique_ptr<Announcer>> Underway;
  std::optional<OffspringJudge> Offspring;
  reports::Report Result;
};

/// Owns the observer for as long as the pipeline lasts.
struct Keeper final : ImmutablePass {
  static inline char ID;
  Keeper(legacy::PassManagerBase &Passes, std::string ReportFolder)
      : ImmutablePass(ID), Watcher(std::move(ReportFolder)),
        Observed(Passes, Watcher, /*Skips=*/nullptr, /*KeepsVerifier=*/true) {}
  bool doFinalization(Module &M) override {
    Watcher.end(M);
    return false;
  }
  BuildObserver Watcher;
  ProbingManager Observed;
};

} // namespace

void BuildObserver::observe(MachineFunction &MF, const Checkpoint &At) {
  const Function *F = &MF.getFunction();
  // What a pass has made is judged with its first caller.
  if (Offspring->isNew(*F))
    return;
  std::unique_ptr<Announcer> &Mine = Underway[F];
  if (!Mine)
    Mine = std::make_unique<Announcer>(MF, At.Pass.empty(), Options, Captures);
  Mine->Judge.judge(MF, At);
  Offspring->judgeCallees(MF, At, *Mine);
  if (At.Next.empty()) {
    Mine->moveTo(Result, Mine->From);
    Underway.erase(F);
  }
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
  Underway.clear();
  Captures = {};
  reports::Report Whole = std::exchange(Result, {});
  Whole.stamp();
  Whole.Inputs = {M.getModuleIdentifier()};
  if (!ReportFolder.empty() && Whole.totals().Functions)
    if (Error E = writeInto(ReportFolder, M, Whole))
      M.getContext().emitError("regproof: " + toString(std::move(E)));
}

void checkInBuild(legacy::PassManagerBase &Passes, TargetPassConfig &Config,
                  std::string ReportFolder) {
  auto *Owner = new Keeper(Passes, std::move(ReportFolder));
  Passes.add(Owner);
  Passes.add(
      createModuleProbe([Owner](Module &M) { Owner->Watcher.begin(M); }));
  // For MIR, which enters the pipeline as machine code.
  Owner->Observed.addCheckpoint("");
  redirectPasses(Config, Owner->Observed);
}

} // namespace regproof::harness
