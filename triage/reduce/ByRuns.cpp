#include "triage/reduce/ByRuns.h"
#include "harness/judge/Describe.h"
#include "harness/judge/Identity.h"
#include "harness/judge/Judge.h"
#include "harness/proof/TryOut.h"
#include "harness/run/Parts.h"
#include "host/Child.h"
#include "host/MemoryFile.h"
#include "reports/Json.h"
#include "llvm/CodeGen/MachineFunction.h"

using namespace llvm;
using namespace regproof::harness;
using regproof::reports::Finding;

namespace regproof::triage {

CheckOptions byRuns(CheckOptions Options, bool IsThorough) {
  Options.Judging.Proofs.IsThorough = IsThorough;
  Options.Judging.Prove = false;
  Options.Judging.Runs = JudgeOptions::RunAll;
  return Options;
}

static ProofSide runnableSide(const MachineFunction &MF, const Checkpoint &At,
                              Capturer &Captures) {
  oracle::Capture C = Captures.capture(MF);
  ProofSide Side{C.Code, captureForProof(MF, C, At.Assignment)};
  makeRunnable(*Side.Subject, MF, C, At.Assignment);
  return Side;
}

static std::optional<Finding> differenceOf(const ProofSide &Before,
                                           const ProofSide &After,
                                           StringRef Pass, bool IsThorough) {
  ProofResult Result;
  tryOut(Result, *Before.Subject, *After.Subject, Pass, IsThorough);
  if (Result.Verdict != ProofResult::Refuted)
    return std::nullopt;
  Finding F{.Is = reports::Kind::Miscompile,
            .Rule = Result.Rule,
            .Pass = Pass.str(),
            .Cause = causeOfDifference(*Before.Code, Result.Before, *After.Code,
                                       Result.After),
            .Message = Result.Message,
            .Confirmed = true};
  if (Result.After)
    F.At = excerptOf(*After.Code, Result.After);
  for (const std::string &Note : Result.Notes)
    F.Notes.push_back({Note});
  return F;
}

reports::Report checkAsAsked(LoadedModule &Loaded, const CheckOptions &Options,
                             function_ref<void()> Edit) {
  if (Options.Judging.Prove || Options.Judging.Runs != JudgeOptions::RunAll)
    return checkLoaded(Loaded, Options, Edit);

  // The index of the function, and its finding.
  host::MemoryFile Found;
  Capturer Captures;
  DenseMap<const Function *, ProofSide> Waiting;
  CheckOptions Watched = Options;
  Watched.AfterJudging = [&](MachineFunction &MF, const Checkpoint &At,
                             const FunctionJudge &Judge) {
    ProofSide Before = std::exchange(Waiting[&MF.getFunction()], {});
    bool GoesOn = is_contained(Options.Judging.NamedPasses, At.Next);
    if ((!Before.Code && !GoesOn) || MF.empty() || Judge.hasFoundError() ||
        !Found.contents().empty())
      return;
    ProofSide Now = runnableSide(MF, At, Captures);
    if (GoesOn)
      Waiting[&MF.getFunction()] = Now;
    std::optional<Finding> F =
        Before.Code ? differenceOf(Before, Now, At.Pass,
                                   Options.Judging.Proofs.IsThorough)
                    : std::nullopt;
    if (!F)
      return;
    auto Subject = std::ranges::find(Loaded.Functions, &MF.getFunction(),
                                     &LoadedFunction::Definition);
    if (Error E = Found.replace(
            formatv("{0} {1}", Subject - Loaded.Functions.begin(), toJSON(*F))
                .str()))
      host::giveUp(toString(std::move(E)));
  };
  reports::Report R = checkLoaded(Loaded, Watched, Edit);

  std::string Text = Found.contents();
  StringRef Rest = Text;
  unsigned Index = 0;
  if (Rest.consumeInteger(10, Index))
    return R;
  Record Own;
  Own.found(cantFail(json::parse<Finding>(Rest)));
  reports::Report Added;
  Own.moveErrorsTo(Added, originOf(Loaded, Loaded.Functions[Index], "check",
                                   Loaded.Path, Options));
  // No judge had found an error in that function by then.
  R.Findings.insert(R.Findings.begin(), Added.Findings.front());
  return R;
}

} // namespace regproof::triage
