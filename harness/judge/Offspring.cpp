#include "harness/judge/Offspring.h"
#include "harness/judge/Judge.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace regproof::harness {

namespace {
/// Passes on findings alone, and says whose they are.
struct FindingRelay final : Listener {
  Listener &To;
  StringRef Name;

  FindingRelay(Listener &To, StringRef Name) : To(To), Name(Name) {}
  void enter(Stage Now, StringRef Pass) override { To.enter(Now, Pass); }
  void found(reports::Finding F) override {
    F.Notes.insert(
        F.Notes.begin(),
        {("this is in '" + Name + "', which the pass has made").str()});
    To.found(std::move(F));
  }
  void drew(reports::Drawing) override {}
  void passed(StringRef, Passage) override {}
  void decided(StringRef, StepResult) override {}
  void leftUnproved(StringRef) override {}
};
} // namespace

OffspringJudge::OffspringJudge(const Module &M, const JudgeOptions &Options,
                               Capturer &Captures)
    : Options(Options), Captures(Captures) {
  for (const Function &F : M)
    Original.insert(&F);
}

void OffspringJudge::judgeCallees(const MachineFunction &Caller,
                                  const Checkpoint &At, Listener &Reporter) {
  // A pass that makes a function puts it last.
  const Function &Last =
      Caller.getFunction().getParent()->getFunctionList().back();
  if (!At.Module->getMachineFunction(Last) || !Options.judges(At.Pass) ||
      !Options.DrawBefore.empty() || !isNew(Last))
    return;
  for (const MachineBasicBlock &MBB : Caller)
    for (const MachineInstr &MI : MBB.instrs())
      for (const MachineOperand &MO : MI.operands()) {
        const auto *F =
            MO.isGlobal() ? dyn_cast<Function>(MO.getGlobal()) : nullptr;
        const MachineFunction *Made =
            F ? At.Module->getMachineFunction(*F) : nullptr;
        if (!Made || !isNew(*F) || !Judged.insert(F).second)
          continue;
        FindingRelay Relay(Reporter, F->getName());
        FunctionJudge({.Prove = false}, Captures, Relay)
            .judge(*Made, {.Pass = At.Pass, .Module = At.Module});
      }
}

} // namespace regproof::harness
