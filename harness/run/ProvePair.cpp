#include "harness/judge/Identity.h"
#include "harness/judge/Judge.h"
#include "harness/judge/Proofs.h"
#include "harness/run/Parts.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/CodeGen/MachineFunction.h"

using namespace llvm;
using regproof::reports::PairPass;

namespace regproof::harness {

namespace {

/// The functions of one name. One of the two may be missing.
struct Pair {
  const LoadedFunction *Before = nullptr;
  const LoadedFunction *After = nullptr;
};

struct PairedFiles {
  LoadedModule Before;
  LoadedModule After;
  std::vector<Pair> Pairs;
};

} // namespace

static std::vector<Pair> pairByName(const LoadedModule &Before,
                                    const LoadedModule &After) {
  std::vector<Pair> Pairs;
  StringMap<unsigned> Indexes;
  for (const LoadedFunction &F : After.Functions) {
    Indexes[F.Name] = Pairs.size();
    Pairs.push_back({nullptr, &F});
  }
  for (const LoadedFunction &F : Before.Functions)
    if (auto It = Indexes.find(F.Name); It != Indexes.end())
      Pairs[It->second].Before = &F;
    else
      Pairs.push_back({&F, nullptr});
  return Pairs;
}

static ProofSide sideOf(const LoadedModule &File, const LoadedFunction &F,
                        const JudgeOptions &Options) {
  if (!Options.ProofsFail.empty())
    return {};
  const MachineFunction &MF = File.machineFunction(F);
  oracle::Capture C = Capturer().capture(MF, &F.Spelling);
  ProofSide Side{C.Code, captureForProof(MF, C, /*Assignment=*/nullptr)};
  if (Options.Proofs.Confirm)
    makeRunnable(*Side.Subject, MF, C);
  return Side;
}

static void provePair(const PairedFiles &Files, Pair Both,
                      const JudgeOptions &Options, Listener &Out) {
  Capturer Captures;
  FunctionJudge Judge(Options, Captures, Out,
                      Both.After ? &Both.After->Spelling : nullptr);
  if (Both.After)
    Judge.judge(Files.After.machineFunction(*Both.After), {});
  if (!Both.Before || !Both.After)
    return leaveUnknown(PairPass, "unpaired",
                        (Both.Before ? Files.After : Files.Before).Path +
                            " has no function of this name",
                        Options, Out);
  Out.enter(Stage::Prover, PairPass);
  Judge.judgePair(sideOf(Files.Before, *Both.Before, Options), PairPass);
}

static Expected<LoadedModule> loadMir(StringRef File,
                                      const MachineChoice &Machine) {
  Expected<LoadedModule> Loaded = loadFile(File, Machine);
  if (Loaded && !Loaded->IsMir)
    return make_error<InputError>(File, 0, "prove needs MIR, and this is IR");
  return Loaded;
}

static Expected<reports::Report> provePart(ArrayRef<std::string> Paths,
                                           Part Mine,
                                           const CheckOptions &Options,
                                           TaskProgress &Progress) {
  PairedFiles Files;
  if (Error E = loadMir(Paths[0], Options.Machine).moveInto(Files.Before))
    return E;
  // llc's output has lost the RUN line that chose the target of its input.
  const TargetMachine &First = *Files.Before.Machine;
  MachineChoice Machine = Options.Machine;
  Machine.DefaultTriple = First.getTargetTriple().str();
  Progress.Reading = 1;
  if (Error E = loadMir(Paths[1], Machine).moveInto(Files.After))
    return E;
  const Triple &Second = Files.After.Machine->getTargetTriple();
  if (First.getTargetTriple().getArch() != Second.getArch())
    return make_error<InputError>(Paths[1], 0,
                                  "its target is " + Second.str() +
                                      ", but that of " + Paths[0] + " is " +
                                      Machine.DefaultTriple);
  Files.Pairs = pairByName(Files.Before, Files.After);

  Batch All{.Work =
                [&](const Share &Work, Channel &Out) {
                  JudgeOptions Judging = Options.Judging;
                  Judging.ProofsFail = Work.ProofsFail;
                  for (unsigned Index : Work.Functions) {
                    Out.turnTo(Index);
                    provePair(Files, Files.Pairs[Index], Judging, Out);
                    Out.finish();
                  }
                  return Error::success();
                },
            .Proves = [](StringRef) { return false; }};
  for (Pair Both : Files.Pairs) {
    All.Functions.push_back(
        Both.After
            ? originOf(Files.After, *Both.After, "prove", Paths, Options)
            : originOf(Files.Before, *Both.Before, "prove", Paths, Options));
    if (!Both.After)
      All.Functions.back().File = Paths[0];
    else if (Both.Before)
      All.Functions.back().InputDigest +=
          digestOf(Files.Before.machineFunction(*Both.Before));
  }
  reports::Report Result = supervisePart(All, Mine, Options, Progress);
  Result.Inputs = {Paths[1]};
  // A function on which the verifier died never reached the prover.
  for (reports::Totals &Sum : make_second_range(Result.Targets)) {
    reports::Tally &Count = Sum.Proofs[PairPass.str()];
    Count.Unknown += Sum.Functions - Count.total();
  }
  return Result;
}

std::vector<Task> proveTasks(const std::string &Before,
                             const std::string &After,
                             const CheckOptions &Options, unsigned Jobs) {
  std::vector<std::string> Paths{Before, After};
  std::vector<Task> Tasks;
  for (Part Mine : partsOf(After, Jobs))
    Tasks.push_back({Paths, [Paths, Mine, &Options](TaskProgress &Progress) {
                       return provePart(Paths, Mine, Options, Progress);
                     }});
  return Tasks;
}

} // namespace regproof::harness
