// A plugin with one pass, `faulty`, that goes wrong on purpose.

#include "compat/Passes.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/LiveVariables.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/Support/CommandLine.h"
#include <csignal>
#include <thread>

using namespace llvm;
using namespace regproof;

namespace {

enum class Misdeed {
  None,
  Crash,
  Early,
  Abort,
  Hang,
  Kill,
  Dead,
  Swap,
  Erase,
  Rewrite,
  Forget
};

cl::opt<Misdeed> Chosen(
    "fault", cl::init(Misdeed::Swap),
    cl::values(
        clEnumValN(Misdeed::None, "none", "Do nothing"),
        clEnumValN(Misdeed::Crash, "crash", "Raise a segmentation fault"),
        clEnumValN(Misdeed::Early, "early",
                   "Crash, unless the code was read as MIR"),
        clEnumValN(Misdeed::Abort, "abort", "Report a fatal error"),
        clEnumValN(Misdeed::Hang, "hang", "Never return"),
        clEnumValN(Misdeed::Kill, "kill", "Mark every read as the last"),
        clEnumValN(Misdeed::Dead, "dead", "Mark every def as unread"),
        clEnumValN(Misdeed::Swap, "swap", "Commute what does not commute"),
        clEnumValN(Misdeed::Erase, "erase", "Erase a def that is read"),
        clEnumValN(Misdeed::Rewrite, "rewrite",
                   "Apply the assignment, and kill what is partly overwritten"),
        clEnumValN(Misdeed::Forget, "forget",
                   "Keep the analyses, without the blocks that registers pass "
                   "through")));

cl::opt<std::string> Victims("fault-in",
                             cl::desc("Only where the name holds this"));

/// Whether \p MI is like `%2 = SUB %0, %1`, all in one class.
bool isOrderedBinary(const MachineInstr &MI, const MachineRegisterInfo &MRI) {
  auto IsVirtual = [](const MachineOperand &MO) {
    return MO.isReg() && MO.getReg().isVirtual() && !MO.getSubReg();
  };
  return !MI.isCommutable() && !MI.isTransient() && MI.getNumOperands() > 2 &&
         MI.getNumExplicitDefs() == 1 &&
         all_of(ArrayRef(&MI.getOperand(0), 3), IsVirtual) &&
         MRI.getRegClass(MI.getOperand(1).getReg()) ==
             MRI.getRegClass(MI.getOperand(2).getReg());
}

void corrupt(MachineInstr &MI, MachineRegisterInfo &MRI) {
  if (Chosen == Misdeed::Kill)
    for (MachineOperand &MO : MI.all_uses())
      MO.setIsKill(MO.getReg().isVirtual() && !MI.isPHI() && !MO.isDebug());
  if (Chosen == Misdeed::Dead)
    for (MachineOperand &MO : MI.all_defs())
      MO.setIsDead();
  if (!isOrderedBinary(MI, MRI))
    return;
  if (Chosen == Misdeed::Erase)
    return MI.eraseFromParent();
  if (Chosen == Misdeed::Swap) {
    Register First = MI.getOperand(1).getReg();
    MI.getOperand(1).setReg(MI.getOperand(2).getReg());
    MI.getOperand(2).setReg(First);
    MI.clearKillInfo();
  }
}

/// Adds no live-ins, and so is for functions of one block.
void rewrite(MachineInstr &MI, const VirtRegMap &Assignment) {
  for (MachineOperand &MO : MI.all_uses())
    if (MO.getReg().isVirtual())
      MO.setIsKill(MI.definesRegister(MO.getReg(), nullptr));
  for (MachineOperand &MO : MI.operands())
    if (MO.isReg() && MO.getReg().isVirtual())
      MO.substPhysReg(Assignment.getPhys(MO.getReg()),
                      Assignment.getTargetRegInfo());
}

struct FaultyPass : MachineFunctionPass {
  static inline char ID;
  FaultyPass() : MachineFunctionPass(ID) {}

  bool followsSelection() const {
    return getResolver()->getAnalysisIfAvailable(&AssumptionCacheTracker::ID);
  }

  void getAnalysisUsage(AnalysisUsage &AU) const override {
    MachineFunctionPass::getAnalysisUsage(AU);
    if (Chosen == Misdeed::Rewrite)
      AU.addRequired<compat::VirtRegMapPass>();
    if (Chosen != Misdeed::Forget)
      return;
    AU.addUsedIfAvailable<LiveIntervalsWrapperPass>();
    AU.addUsedIfAvailable<LiveVariablesWrapperPass>();
    AU.setPreservesAll();
  }

  void forget(const MachineFunction &MF, Register R) const {
    if (auto *Kept = getAnalysisIfAvailable<LiveVariablesWrapperPass>())
      Kept->getLV().getVarInfo(R).AliveBlocks.clear();
    auto *Kept = getAnalysisIfAvailable<LiveIntervalsWrapperPass>();
    if (!Kept || !Kept->getLIS().hasInterval(R))
      return;
    LiveInterval &Live = Kept->getLIS().getInterval(R);
    for (const MachineBasicBlock &MBB : MF) {
      auto [Begin, End] = Kept->getLIS().getSlotIndexes()->getMBBRange(&MBB);
      if (const LiveRange::Segment *Seg = Live.getSegmentContaining(Begin);
          Seg && Seg->start < Begin && End < Seg->end)
        Live.removeSegment(Begin, End);
    }
  }

  bool runOnMachineFunction(MachineFunction &MF) override {
    if (!MF.getName().contains(Victims))
      return false;
    if (Chosen == Misdeed::Crash ||
        (Chosen == Misdeed::Early && followsSelection())) {
      errs() << "last words of the faulty pass\n";
      raise(SIGSEGV);
    }
    if (Chosen == Misdeed::Abort)
      report_fatal_error("the faulty pass gives up");
    while (Chosen == Misdeed::Hang)
      std::this_thread::sleep_for(std::chrono::seconds(1));
    if (Chosen == Misdeed::Forget)
      for (unsigned Index : seq(MF.getRegInfo().getNumVirtRegs()))
        forget(MF, Register::index2VirtReg(Index));
    for (MachineBasicBlock &MBB : MF)
      for (MachineInstr &MI : make_early_inc_range(MBB))
        if (Chosen == Misdeed::Rewrite)
          rewrite(MI, compat::resultOf(getAnalysis<compat::VirtRegMapPass>()));
        else
          corrupt(MI, MF.getRegInfo());
    // The harness must notice the change without being told.
    return false;
  }
};

RegisterPass<FaultyPass> Registration("faulty", "A deliberately faulty pass");

compat::PipelineHook Insertion([](TargetMachine &, PassManagerBase &,
                                  TargetPassConfig *Config) {
  Config->insertPass(&FinalizeISelID, &FaultyPass::ID);
});

} // namespace
