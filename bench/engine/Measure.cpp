#include "bench/engine/Measure.h"
#include "harness/input/Load.h"
#include "harness/pipeline/Pipeline.h"
#include "llvm/CodeGen/MachineBlockFrequencyInfo.h"
#include "llvm/CodeGen/MachineBranchProbabilityInfo.h"
#include "llvm/CodeGen/MachineDominators.h"
#include "llvm/CodeGen/MachineLoopInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"
#include <ctime>
#include <fstream>
#include <malloc.h>

using namespace llvm;

namespace regproof::bench {

Figures &Figures::operator+=(const Figures &Other) {
  for (double Figures::*Field :
       {&Figures::InputInstrs, &Figures::InputCopies, &Figures::Seconds,
        &Figures::Bytes, &Figures::Copies, &Figures::WeightedCopies,
        &Figures::FinalInstrs, &Figures::SpillsAndReloads,
        &Figures::WholeSeconds})
    this->*Field += Other.*Field;
  return *this;
}

static cl::opt<bool>
    MeasuresMemory("memory",
                   cl::desc("Measure the coalescer's peak memory too"));

static double processorSeconds() {
  timespec Now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &Now);
  return Now.tv_sec + Now.tv_nsec * 1e-9;
}

/// The most that was resident since resetPeakBytes().
static double peakBytes() {
  auto Status = MemoryBuffer::getFileAsStream("/proc/self/status");
  unsigned long KiB = 0;
  if (!Status ||
      (*Status)->getBuffer().split("VmHWM:").second.ltrim().consumeInteger(10,
                                                                           KiB))
    report_fatal_error("cannot read the peak resident set size", false);
  return KiB * 1024.0;
}

static void resetPeakBytes() {
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << 5;
}

static size_t countCopies(const MachineBasicBlock &MBB) {
  return count_if(MBB, [](const MachineInstr &MI) { return MI.isCopyLike(); });
}

namespace {

class Meter : public harness::Observer {
public:
  FiguresByFunction All;

  void beforePass(const Function *, StringRef) override {}

  void observe(MachineFunction &MF, const harness::Checkpoint &At) override {
    bool Starts = At.Pass == "twoaddressinstruction";
    bool Stops =
        At.Pass == "register-coalescer" || At.Pass == "regproof-coalescer";
    if (!Starts && !Stops && !At.Next.empty())
      return;
    double Entered = processorSeconds();
    Figures &Result = All[MF.getName().str()];
    if (Stops) {
      Result.Seconds += Entered - Started;
      if (BytesAtStart)
        Result.Bytes += peakBytes() - BytesAtStart;
      countOutput(MF, Result);
    }
    if (At.Next.empty())
      countFinal(MF, Result);
    if (Starts)
      countInput(MF, Result);
    Started = processorSeconds();
    All[""].WholeSeconds -= Started - Entered;
  }

private:
  void countInput(const MachineFunction &MF, Figures &Result) {
    size_t Instrs = 0;
    for (const MachineBasicBlock &MBB : MF) {
      Instrs += count_if(MBB, [](auto &MI) { return !MI.isDebugInstr(); });
      Result.InputCopies += countCopies(MBB);
    }
    Result.InputInstrs += Instrs;
    // Giving memory back slows what follows, so it is done only when asked.
    BytesAtStart = 0;
    if (MeasuresMemory) {
      resetPeakBytes();
      BytesAtStart = peakBytes();
    }
  }

  static void countOutput(MachineFunction &MF, Figures &Result) {
    MachineDominatorTree Tree(MF);
    MachineLoopInfo Loops(Tree);
    MachineBranchProbabilityInfo Probabilities;
    MachineBlockFrequencyInfo Frequencies(MF, Probabilities, Loops);
    for (const MachineBasicBlock &MBB : MF) {
      size_t Copies = countCopies(MBB);
      Result.Copies += Copies;
      Result.WeightedCopies +=
          Copies * Frequencies.getBlockFreqRelativeToEntryBlock(&MBB);
    }
  }

  static void countFinal(const MachineFunction &MF, Figures &Result) {
    const TargetInstrInfo *TII = MF.getSubtarget().getInstrInfo();
    for (const MachineBasicBlock &MBB : MF)
      for (const MachineInstr &MI : MBB.instrs()) {
        if (MI.isMetaInstruction() || MI.isBundle())
          continue;
        ++Result.FinalInstrs;
        Result.SpillsAndReloads +=
            MI.getSpillSize(TII) || MI.getFoldedSpillSize(TII) ||
            MI.getRestoreSize(TII) || MI.getFoldedRestoreSize(TII);
      }
  }

  double Started = 0, BytesAtStart = 0;
};

} // namespace

Expected<FiguresByFunction> measure(StringRef Path, bool UseEngine) {
  Expected<harness::LoadedModule> Loaded = harness::loadFile(Path, {});
  if (!Loaded)
    return Loaded.takeError();
  Meter Watcher;
  Expected<harness::Pipeline> Passes = harness::Pipeline::create(
      *Loaded->Machine, std::move(Loaded->MachineCode),
      {.UseEngine = UseEngine}, Watcher);
  if (!Passes)
    return Passes.takeError();
  double Started = processorSeconds();
  Passes->run(*Loaded->IR);
  Watcher.All[""].WholeSeconds += processorSeconds() - Started;
  return std::move(Watcher.All);
}

} // namespace regproof::bench
