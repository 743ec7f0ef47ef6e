#include "fuzz/causes/QuickShrink.h"
#include "fuzz/causes/Examine.h"
#include "fuzz/generate/Exotic.h"
#include "fuzz/trial/Fuzzer.h"
#include "host/Child.h"
#include "host/MemoryFile.h"
#include "triage/edit/Repair.h"
#include "triage/reduce/Reducer.h"
#include "triage/reduce/Shrinker.h"
#include "llvm/IR/Verifier.h"
#include <unistd.h>

using namespace llvm;
using namespace regproof::harness;
using regproof::reports::Finding;
using regproof::triage::Shrink;

namespace regproof::fuzz {

namespace {

/// Keeps the smallest input, as text, that shows the error which the first did.
class TextShrinker : protected triage::Shrinker {
public:
  TextShrinker(Sandbox &Box, double Seconds)
      : Shrinker(std::chrono::duration<double>(Seconds)), Box(Box), Run(Box) {}

protected:
  /// A cause is told by what its function needs, so no undefined value may be
  /// there by chance.
  bool keepsDefined() const override { return true; }
  /// The first call sets the goal.
  bool showsGoal(const Runner::TrialResult &Result) {
    const Finding *F = Result.IsValid ? Result.firstError() : nullptr;
    if (F && !Goal) {
      Goal = *F;
      Run.Proves = F->Is == reports::Kind::Miscompile;
    }
    return F && F->Is == Goal->Is && F->Pass == Goal->Pass &&
           (Run.Proves || F->Rule == Goal->Rule) &&
           (!F->isDeath() || F->Cause == Goal->Cause) &&
           triage::stopsLlc(*F) == triage::stopsLlc(*Goal);
  }

  Sandbox &Box;
  Runner Run;
  std::optional<Finding> Goal;
  std::string Best;
};

class BodyShrinker final : public TextShrinker {
public:
  using TextShrinker::TextShrinker;
  /// \returns the file, or nothing.
  std::string run(const Source &File);

private:
  MachineFunction &code() override { return *Code; }
  bool attempt(const Shrink &Step, bool MustShorten) override {
    return adoptIf(applyToMir(Step, MustShorten));
  }
  bool adoptIf(bool IsWorthChecking);
  bool isExotic() const {
    return !whatIsExotic(*Code, {How.Passes}, Box.dialect()).empty();
  }
  void trimRecipe();
  bool defineUndefined();

  Recipe How;
  std::unique_ptr<MachineFunction> Code;
  bool WasExotic = false, WasSSA = false;
  /// In SSA form, all with tied operands count.
  size_t IllFormed = 0;
};

class ModuleShrinker final : public TextShrinker {
public:
  using TextShrinker::TextShrinker;
  /// \returns the file, or nothing.
  std::string run(const Source &File);

private:
  MachineFunction &code() override { llvm_unreachable("this is IR"); }
  bool attempt(const Shrink &Step, bool) override;

  LLVMContext Context;
  std::unique_ptr<Module> Code;
};

} // namespace

/// The verifier accepts some that no target could encode.
static size_t countIllFormed(const MachineFunction &MF) {
  size_t Count = 0;
  for (const MachineBasicBlock &MBB : MF)
    Count += count_if(MBB, [](const MachineInstr &MI) {
      return !MI.isBundle() && !isWellFormed(MI);
    });
  return Count;
}

bool BodyShrinker::adoptIf(bool IsWorthChecking) {
  std::string Next =
      IsWorthChecking && (WasExotic || !isExotic()) ? Box.print(*Code) : Best;
  std::unique_ptr<MachineFunction> Read =
      Next == Best ? nullptr : Box.parse(Next);
  if (Read && countIllFormed(*Read) <= IllFormed &&
      (!WasSSA || Read->getRegInfo().isSSA()) &&
      showsGoal(Run.run(Next, How))) {
    Best = std::move(Next);
    Code = std::move(Read);
    IllFormed = countIllFormed(*Code);
    return true;
  }
  Code = Box.parse(Best);
  return false;
}

void BodyShrinker::trimRecipe() {
  for (auto List : {&Recipe::Options, &Recipe::Passes})
    for (size_t Index = (How.*List).size(); Index--;) {
      Recipe Less = How;
      (Less.*List).erase((Less.*List).begin() + Index);
      // Few passes work without those that come before them, and an assignment
      // is not in the text until it is rewritten.
      bool IsNeeded =
          List == &Recipe::Passes &&
          (is_contained(ArrayRef(How.Passes).drop_front(Index), Goal->Pass) ||
           AllocationRuns[0].ends_with("," + How.Passes[Index]));
      if (!IsNeeded && showsGoal(Run.run(Best, Less)))
        How = std::move(Less);
    }
}

/// The virtual registers that \p MF reads as `undef`, or gives an IMPLICIT_DEF.
static SmallVector<MachineOperand *> undefinedOperands(MachineFunction &MF) {
  SmallVector<MachineOperand *> All;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB)
      for (MachineOperand &MO : MI.operands())
        if (MO.isReg() && MO.getReg().isVirtual() &&
            (MO.isDef() ? MI.isImplicitDef() : MO.isUndef()))
          All.push_back(&MO);
  return All;
}

/// Tries an input of the function in place of each undefined value.
bool BodyShrinker::defineUndefined() {
  bool Progress = false;
  for (size_t Index = 0; hasTime();) {
    SmallVector<MachineOperand *> All = undefinedOperands(*Code);
    if (Index >= All.size())
      break;
    if (All[Index]->isDef())
      All[Index]->getParent()->eraseFromParent();
    else
      All[Index]->setIsUndef(false);
    Capturer Captures;
    triage::supplyInputs(*Code, Captures);
    triage::repairVirtRegs(*Code, Captures);
    if (adoptIf(undefinedOperands(*Code).size() < All.size()))
      Progress = true;
    else
      ++Index;
  }
  return Progress;
}

std::string BodyShrinker::run(const Source &File) {
  How = recipeIn(File.Bytes);
  Best = Sandbox::bodyIn(File.Bytes);
  if (fileOf(Box, Best, How) != File.Bytes || !showsGoal(Run.run(Best, How)))
    return "";
  Code = Box.parse(Best);
  WasExotic = isExotic();
  IllFormed = countIllFormed(*Code);
  WasSSA = Code->getRegInfo().isSSA();
  do
    trimRecipe();
  while (hasTime() && (shrinkMir() || defineUndefined()));
  return fileOf(Box, Best, How);
}

bool ModuleShrinker::attempt(const Shrink &Step, bool) {
  Step();
  std::string Next = verifyModule(*Code) ? Best : triage::textOf(*Code);
  bool Shows = Next != Best && showsGoal(Run.runBackend(Next, Goal->Pass));
  if (Shows)
    Best = std::move(Next);
  Code = Run.modules().parse(Best, Context);
  return Shows;
}

std::string ModuleShrinker::run(const Source &File) {
  Code = Run.modules().parse(File.Bytes, Context);
  if (!Code)
    return "";
  Best = triage::textOf(*Code);
  if (!showsGoal(Run.runBackend(Best)))
    return "";
  while (hasTime() &&
         shrinkIR([&]() -> Function & { return definitionIn(*Code); }))
    ;
  return fileOf(Best);
}

std::optional<Source> quickShrink(const Source &File,
                                  const targets::Dialect &Target,
                                  double Seconds) {
  host::MemoryFile Result;
  host::Child Worker([&](raw_ostream &) {
    // A damaged heap may leave this stuck.
    alarm(Seconds + 2);
    std::unique_ptr<Sandbox> Box = cantFail(Sandbox::create(Target));
    consumeError(Result.replace(File.Is == Source::MIR
                                    ? BodyShrinker(*Box, Seconds).run(File)
                                    : ModuleShrinker(*Box, Seconds).run(File)));
  });
  Worker.wait();
  Source Small{File.Path, File.Is, Result.contents()};
  return Small.Bytes.empty() ? std::nullopt : std::optional(Small);
}

} // namespace regproof::fuzz
