#include "fuzz/edits/Passes.h"
#include "fuzz/edits/Follower.h"
#include "fuzz/edits/RandomEdits.h"
#include "harness/capture/EngineClaims.h"
#include "harness/capture/LLVMClaims.h"
#include "oracle/rules/Rules.h"
#include "llvm/CodeGen/MachineDominators.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/InitializePasses.h"

using namespace llvm;
using namespace regproof::harness;

namespace regproof::fuzz {

static cl::opt<unsigned> NumTries(
    "regproof-edits", cl::Hidden, cl::init(24),
    cl::desc("How many edits regproof-edit and regproof-edit-llvm try"));

static std::string firstError(const oracle::Capture &C,
                              const oracle::IntervalClaim &Claim,
                              const oracle::Claimant &Of) {
  oracle::Reference Truth(*C.Code);
  oracle::FaultList Faults;
  oracle::judgeIntervals(Truth, Claim, Of, Faults);
  for (const oracle::Fault &F : Faults.take())
    if (F.isError())
      return F.Message;
  return "";
}

std::string firstMismatch(engine::Liveness &Live) {
  oracle::Capture C = Capturer().capture(Live.function());
  return firstError(C, claimEngineIntervals(Live, C),
                    {"the engine", /*MustBeExact=*/true});
}

static bool areSound(const MachineFunction &MF, const LiveIntervals &LIS) {
  oracle::Capture C = Capturer().capture(MF);
  std::vector<oracle::Lanes> Any(C.Code->VirtRegs.size(), oracle::Lanes::all());
  return firstError(C, claimIntervals(LIS, C),
                    {.Name = "LLVM", .OnceUndefined = Any})
      .empty();
}

/// Erases dead code and mends flags, so that an edit is all that a step does.
static void settleAll(engine::Editor &E) {
  for (unsigned Index : seq(E.MRI.getNumVirtRegs()))
    E.touch(Register::index2VirtReg(Index));
  E.settle();
}

namespace {

class EditPass : public MachineFunctionPass {
public:
  using MachineFunctionPass::MachineFunctionPass;

  MachineFunctionProperties getClearedProperties() const override {
    return MachineFunctionProperties().set(
        MachineFunctionProperties::Property::IsSSA);
  }
};

class EngineEditPass : public EditPass {
public:
  static inline char ID;
  EngineEditPass() : EditPass(ID) {}

  bool runOnMachineFunction(MachineFunction &MF) override {
    RandomEdits Edits(MF);
    engine::Editor E(MF);
    auto Judge = [&](StringRef Edit) {
      // These intervals end with the pass, so the harness cannot see them.
      if (std::string Fault = firstMismatch(E.live()); !Fault.empty())
        report_fatal_error("after " + Edit + ", " + Fault,
                           /*gen_crash_diag=*/false);
    };
    settleAll(E);
    Judge("erasing dead code");
    for (unsigned Try = 0; Try != NumTries; ++Try)
      if (StringRef Edit = Edits.tryNext(E); !Edit.empty()) {
        E.settle();
        Judge(Edit);
      }
    return true;
  }
};

class LLVMEditPass : public EditPass {
public:
  static inline char ID;
  LLVMEditPass() : EditPass(ID) {}

  void getAnalysisUsage(AnalysisUsage &AU) const override {
    AU.addRequired<MachineDominatorTreeWrapperPass>();
    AU.addRequired<LiveIntervalsWrapperPass>();
    AU.addPreserved<MachineDominatorTreeWrapperPass>();
    AU.addPreserved<SlotIndexesWrapperPass>();
    AU.addPreserved<LiveIntervalsWrapperPass>();
    MachineFunctionPass::getAnalysisUsage(AU);
  }

  bool runOnMachineFunction(MachineFunction &MF) override {
    LiveIntervals &LIS = getAnalysis<LiveIntervalsWrapperPass>().getLIS();
    Follower LLVM(MF, LIS, *this);
    RandomEdits Edits(MF, &LLVM);
    settle(MF, LLVM);
    for (unsigned Try = 0; Try != NumTries; ++Try) {
      if (engine::Editor E(MF); Edits.tryNext(E).empty())
        continue;
      // Stopping here leaves the fault for the harness to report.
      if (LLVM.isOnTrack() && !areSound(MF, LIS))
        break;
      settle(MF, LLVM);
    }
    return true;
  }

private:
  /// LLVM's intervals live on unless settling changes what they describe.
  static void settle(MachineFunction &MF, Follower &LLVM) {
    auto Shape = [&] {
      size_t Instrs = 0, Reads = 0;
      for (const MachineBasicBlock &MBB : MF)
        for (const MachineInstr &MI : MBB.instrs()) {
          ++Instrs;
          Reads += count_if(MI.operands(), [](const MachineOperand &MO) {
            return MO.isReg() && MO.readsReg();
          });
        }
      return std::tuple(Instrs, Reads, MF.getRegInfo().getNumVirtRegs());
    };
    auto Before = Shape();
    engine::Editor E(MF);
    settleAll(E);
    if (!LLVM.isOnTrack() || Shape() != Before)
      LLVM.restart();
  }
};

} // namespace

void registerEditPasses() {
  initializeLiveIntervalsWrapperPassPass(*PassRegistry::getPassRegistry());
  static RegisterPass<EngineEditPass> OfEngine("regproof-edit",
                                               "regproof random edits");
  static RegisterPass<LLVMEditPass> OfLLVM(
      "regproof-edit-llvm", "regproof random edits under LLVM's intervals");
}

} // namespace regproof::fuzz
