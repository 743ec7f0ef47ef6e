// A plugin with one pass, `faulty`, that goes wrong on purpose.

#include "compat/Passes.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/Support/CommandLine.h"
#include <csignal>
#include <thread>

using namespace llvm;

namespace {

enum class Fault { None, Crash, Early, Abort, Hang, Kill, Swap, Erase };

cl::opt<Fault> Chosen(
    "fault", cl::init(Fault::Swap),
    cl::values(clEnumValN(Fault::None, "none", "Do nothing"),
               clEnumValN(Fault::Crash, "crash", "Raise a segmentation fault"),
               clEnumValN(Fault::Early, "early",
                          "Crash, unless the code was read as MIR"),
               clEnumValN(Fault::Abort, "abort", "Report a fatal error"),
               clEnumValN(Fault::Hang, "hang", "Never return"),
               clEnumValN(Fault::Kill, "kill", "Mark every read as the last"),
               clEnumValN(Fault::Swap, "swap", "Commute what does not commute"),
               clEnumValN(Fault::Erase, "erase", "Erase a def that is read")));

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
  if (Chosen == Fault::Kill)
    for (MachineOperand &MO : MI.all_uses())
      MO.setIsKill(MO.getReg().isVirtual() && !MI.isPHI());
  if (!isOrderedBinary(MI, MRI))
    return;
  if (Chosen == Fault::Erase)
    return MI.eraseFromParent();
  if (Chosen == Fault::Swap) {
    Register First = MI.getOperand(1).getReg();
    MI.getOperand(1).setReg(MI.getOperand(2).getReg());
    MI.getOperand(2).setReg(First);
    MI.clearKillInfo();
  }
}

struct FaultyPass : MachineFunctionPass {
  static inline char ID;
  FaultyPass() : MachineFunctionPass(ID) {}

  bool followsSelection() const {
    return getResolver()->getAnalysisIfAvailable(&AssumptionCacheTracker::ID);
  }

  bool runOnMachineFunction(MachineFunction &MF) override {
    if (!MF.getName().contains(Victims))
      return false;
    if (Chosen == Fault::Crash ||
        (Chosen == Fault::Early && followsSelection()))
      raise(SIGSEGV);
    if (Chosen == Fault::Abort)
      report_fatal_error("the faulty pass gives up");
    while (Chosen == Fault::Hang)
      std::this_thread::sleep_for(std::chrono::seconds(1));
    for (MachineBasicBlock &MBB : MF)
      for (MachineInstr &MI : make_early_inc_range(MBB))
        corrupt(MI, MF.getRegInfo());
    // The harness must notice the change without being told.
    return false;
  }
};

RegisterPass<FaultyPass> Registration("faulty", "A deliberately faulty pass");

regproof::compat::PipelineHook Insertion([](TargetMachine &, PassManagerBase &,
                                            TargetPassConfig *Config) {
  Config->insertPass(&FinalizeISelID, &FaultyPass::ID);
});

} // namespace
