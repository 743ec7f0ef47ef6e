#include "harness/tests/proofs/Sabotage.h"
#include "harness/passes/Table.h"
#include "harness/pipeline/Pipeline.h"
#include "harness/tests/proofs/Corruptions.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/CodeGen/VirtRegMap.h"
#include "llvm/Support/Process.h"
#include <gtest/gtest.h>

using namespace llvm;

namespace regproof::harness::test {

class Saboteur::Watcher final : public Observer {
public:
  explicit Watcher(Saboteur &Owner) : Owner(Owner) {}
  void beforePass(const Function *, StringRef) override {}
  void observe(MachineFunction &MF, const Checkpoint &At) override;

private:
  bool attack(MachineFunction &MF, const Checkpoint &At, const Corruption &How);

  Saboteur &Owner;
  Specimen Before;
};

static Specimen specimenOf(const MachineFunction &MF,
                           const VirtRegMap *Assignment, bool Runnable) {
  oracle::Capture C = Capturer().capture(MF);
  Specimen Result{captureForProof(MF, C, Assignment),
                  MF.getSubtarget().getRegisterInfo()};
  for (unsigned Index : seq<unsigned>(Assignment ? C.Code->VirtRegs.size() : 0))
    Result.Assigned.push_back(
        Assignment->getPhys(Register::index2VirtReg(Index)));
  if (Runnable)
    makeRunnable(*Result.Subject, MF, C, Assignment);
  for (auto [Id, MI] : enumerate(C.Instrs))
    if (any_of(MI->memoperands(),
               [](auto *Access) { return Access->isVolatile(); }))
      Result.Marked.insert(Id);
  return Result;
}

static std::string describe(const MachineFunction &MF, const Twine &Title) {
  std::string Text = Title.str() + "\n";
  raw_string_ostream OS(Text);
  MF.print(OS);
  return Text;
}

/// Returns whether the corruption fitted anywhere.
bool Saboteur::Watcher::attack(MachineFunction &MF, const Checkpoint &At,
                               const Corruption &How) {
  Repair Mend = corruptSomewhere(
      MF, How, const_cast<VirtRegMap *>(At.Assignment), Owner.Random);
  if (!Mend)
    return false;
  Owner.Judge({At.Pass, How.Name, Before,
               specimenOf(MF, At.Assignment, Owner.Runs),
               [&] { return describe(MF, At.Pass + ", " + How.Name); }});
  Mend();
  return true;
}

void Saboteur::Watcher::observe(MachineFunction &MF, const Checkpoint &At) {
  Specimen After = specimenOf(MF, At.Assignment, Owner.Runs);
  if (isRegisterPass(At.Pass)) {
    ProofResult Result = prove(*Before.Subject, *After.Subject, {});
    EXPECT_NE(Result.Verdict, ProofResult::Refuted)
        << describe(MF, At.Pass + ": " + Result.Message);
    ++Owner.Clean;
    Owner.CleanProved += Result.Verdict == ProofResult::Proved;
    // With an old value in a spill slot, even a correct pass can differ.
    unsigned Left = Result.Verdict == ProofResult::Proved ? Owner.Limit : 0;
    std::vector<Corruption> Kinds = corruptions();
    llvm::shuffle(Kinds.begin(), Kinds.end(), Owner.Random);
    for (const Corruption &How : Kinds)
      if (Left && attack(MF, At, How))
        --Left;
  }
  // The rewriter may drop what an assignment leaves in undefined registers.
  Before = At.Assignment ? specimenOf(MF, nullptr, Owner.Runs) : After;
}

void Saboteur::run(const MachineChoice &On, StringRef Body,
                   std::vector<std::string> Passes) {
  LoadedModule File = loadMir(On, mirOf(Body, "tracksRegLiveness: true"));
  Watcher Watch(*this);
  Expected<Pipeline> Built = Pipeline::create(
      *File.Machine, std::move(File.MachineCode),
      {.FromMir = true, .RunBackend = false, .Passes = std::move(Passes)},
      Watch);
  ASSERT_TRUE(bool(Built)) << toString(Built.takeError());
  Built->run(*File.IR);
}

unsigned functionsPerPipeline(unsigned Usual) {
  if (auto Asked = sys::Process::GetEnv("REGPROOF_SOUNDNESS_FUNCTIONS")) {
    EXPECT_TRUE(to_integer(*Asked, Usual)) << *Asked << " is no number";
  }
  return Usual;
}

} // namespace regproof::harness::test
