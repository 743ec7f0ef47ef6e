#include "harness/pipeline/Probe.h"
#include "compat/Passes.h"
#include "harness/passes/Table.h"
#include "harness/pipeline/Skips.h"
#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/LiveVariables.h"
#include "llvm/CodeGen/MachineModuleInfo.h"

using namespace llvm;

namespace regproof::harness {

char Probe::ID;

void Probe::getAnalysisUsage(AnalysisUsage &AU) const {
  AU.setPreservesAll();
  if (!At)
    return;
  AU.addRequired<MachineModuleInfoWrapperPass>();
  AU.addUsedIfAvailable<LiveIntervalsWrapperPass>();
  AU.addUsedIfAvailable<compat::LiveStacksPass>();
  AU.addUsedIfAvailable<LiveVariablesWrapperPass>();
  AU.addUsedIfAvailable<SlotIndexesWrapperPass>();
  AU.addUsedIfAvailable<compat::VirtRegMapPass>();
}

bool Probe::runOnFunction(Function &F) {
  // Machine passes skip such a function, and leave their analyses stale.
  if (At && !F.hasAvailableExternallyLinkage())
    if (MachineFunction *MF = getAnalysis<MachineModuleInfoWrapperPass>()
                                  .getMMI()
                                  .getMachineFunction(F)) {
      Checkpoint Here = *At;
      Here.WasSkipped = Skips && Skips->hasSkipped() &&
                        !hasTrait(Here.Pass, KnownPass::NeverSkips);
      Here.Analyses = this;
      Here.Module = &getAnalysis<MachineModuleInfoWrapperPass>().getMMI();
      if (auto *Kept = getAnalysisIfAvailable<LiveIntervalsWrapperPass>())
        Here.Intervals = &Kept->getLIS();
      if (auto *Kept = getAnalysisIfAvailable<LiveVariablesWrapperPass>())
        Here.Variables = &Kept->getLV();
      if (auto *Kept = getAnalysisIfAvailable<compat::VirtRegMapPass>()) {
        // A pass may have made registers that the map has yet to hear of.
        compat::resultOf(*Kept).grow();
        Here.Assignment = &compat::resultOf(*Kept);
      }
      Watcher.observe(*MF, Here);
    }
  if (Skips)
    Skips->turnTo(Upcoming.empty() ? nullptr : &F);
  if (!Upcoming.empty())
    Watcher.beforePass(&F, Upcoming);
  return false;
}

namespace {

class ModuleProbe final : public ModulePass {
public:
  static inline char ID;

  explicit ModuleProbe(std::function<void(Module &)> Run)
      : ModulePass(ID), Run(std::move(Run)) {}
  StringRef getPassName() const override { return "regproof module probe"; }
  void getAnalysisUsage(AnalysisUsage &AU) const override {
    AU.setPreservesAll();
  }
  bool runOnModule(Module &M) override {
    Run(M);
    return false;
  }

private:
  std::function<void(Module &)> Run;
};

} // namespace

Pass *createModuleProbe(std::function<void(Module &)> Run) {
  return new ModuleProbe(std::move(Run));
}

} // namespace regproof::harness
