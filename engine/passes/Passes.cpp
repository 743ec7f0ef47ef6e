#include "engine/passes/Passes.h"
#include "engine/coalescer/Coalescer.h"
#include "engine/edits/Flags.h"
#include "engine/passes/TargetJoinFilter.h"
#include "engine/passes/Variables.h"
#include "engine/phi/PhiElimination.h"
#include "engine/physical/LiveIns.h"
#include "engine/physical/PhysicalFlags.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/CodeGen/LiveVariables.h"
#include "llvm/CodeGen/MachineDominators.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineLoopInfo.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/InitializePasses.h"

using namespace llvm;

namespace regproof::engine {
namespace {

using Property = MachineFunctionProperties::Property;

class CountingPass : public MachineFunctionPass {
public:
  using MachineFunctionPass::MachineFunctionPass;

  /// An LLVM without assertions takes -stats, but prints no counter.
  bool doFinalization(Module &) override {
    const cl::Option *Stats = cl::getRegisteredOptions().lookup("stats");
    if (Stats && Stats->getNumOccurrences() && !GetStatistics().empty()) {
      PrintStatistics(errs());
      ResetStatistics();
    }
    return false;
  }
};

class CoalescerPass : public CountingPass {
public:
  static inline char ID;
  CoalescerPass() : CountingPass(ID) {}

  void getAnalysisUsage(AnalysisUsage &AU) const override {
    AU.addRequired<MachineLoopInfoWrapperPass>();
    AU.setPreservesCFG();
    MachineFunctionPass::getAnalysisUsage(AU);
  }

  MachineFunctionProperties getClearedProperties() const override {
    return MachineFunctionProperties().set(Property::IsSSA);
  }

  bool runOnMachineFunction(MachineFunction &MF) override {
    return engine::coalesce(
        MF, getAnalysis<MachineLoopInfoWrapperPass>().getLI(), MayJoin);
  }

private:
  TargetJoinFilter MayJoin;
};

class PhiEliminationPass : public CountingPass {
public:
  static inline char ID;
  PhiEliminationPass() : CountingPass(ID) {}

  void getAnalysisUsage(AnalysisUsage &AU) const override {
    AU.addUsedIfAvailable<LiveVariablesWrapperPass>();
    AU.addPreserved<LiveVariablesWrapperPass>();
    AU.addPreserved<MachineDominatorTreeWrapperPass>();
    AU.addPreserved<MachineLoopInfoWrapperPass>();
    MachineFunctionPass::getAnalysisUsage(AU);
  }

  MachineFunctionProperties getSetProperties() const override {
    return MachineFunctionProperties().set(Property::NoPHIs);
  }

  bool runOnMachineFunction(MachineFunction &MF) override {
    MF.getRegInfo().leaveSSA();
    auto *Config = getAnalysisIfAvailable<TargetPassConfig>();
    auto *Variables = getAnalysisIfAvailable<LiveVariablesWrapperPass>();
    auto *Loops = getAnalysisIfAvailable<MachineLoopInfoWrapperPass>();
    auto *Tree = getAnalysisIfAvailable<MachineDominatorTreeWrapperPass>();
    auto Update = [&](engine::Liveness &Live, Register Reg) {
      updateVariable(Variables->getLV(), Live, Reg);
    };

    engine::PhiOptions Options{.Optimize =
                                   !Config || Config->getOptimizeRegAlloc(),
                               .Loops = Loops ? &Loops->getLI() : nullptr};
    // LiveVariables allows a register one kill in a block, so it cannot hold
    // joined ones. Where it is kept, a coalescer follows and does the joining.
    if (Variables)
      Options.RangeChanged = Update;
    else if (Options.Optimize)
      Options.MayJoin = MayJoin;

    unsigned NumBlocks = MF.getNumBlockIDs();
    bool Changed = engine::eliminatePhis(MF, Options);
    if (Tree && MF.getNumBlockIDs() != NumBlocks)
      Tree->getDomTree().recalculate(MF);
    return Changed;
  }

private:
  TargetJoinFilter MayJoin;
};

class LivenessPass : public MachineFunctionPass {
public:
  static inline char ID;
  LivenessPass() : MachineFunctionPass(ID) {}

  void getAnalysisUsage(AnalysisUsage &AU) const override {
    AU.setPreservesCFG();
    MachineFunctionPass::getAnalysisUsage(AU);
  }

  bool runOnMachineFunction(MachineFunction &MF) override {
    if (MF.getRegInfo().tracksLiveness()) {
      engine::recomputeLiveIns(MF);
      engine::recomputePhysicalFlags(MF);
    }
    engine::Liveness Live(MF);
    for (unsigned Index : seq(MF.getRegInfo().getNumVirtRegs())) {
      engine::markKills(Live, Register::index2VirtReg(Index));
      engine::markDeadDefs(Live, Register::index2VirtReg(Index));
    }
    return true;
  }
};

} // namespace

void registerEnginePasses() {
  initializeMachineLoopInfoWrapperPassPass(*PassRegistry::getPassRegistry());
  static RegisterPass<CoalescerPass> Coalescer("regproof-coalescer",
                                               "regproof register coalescer");
  static RegisterPass<PhiEliminationPass> Phis("regproof-phi-elim",
                                               "regproof PHI elimination");
  static RegisterPass<LivenessPass> Flags("regproof-liveness",
                                          "regproof live-in lists and flags");
}

void substituteEnginePasses(TargetPassConfig &Config) {
  registerEnginePasses();
  Config.substitutePass(&RegisterCoalescerID, &CoalescerPass::ID);
  Config.substitutePass(&PHIEliminationID, &PhiEliminationPass::ID);
}

} // namespace regproof::engine
