#include "fuzz/trial/Midway.h"
#include "compat/CodeGen.h"
#include "fuzz/midway/MirModule.h"
#include "fuzz/midway/Perturb.h"
#include "fuzz/trial/Placement.h"
#include "fuzz/trial/Recovery.h"
#include "harness/input/Print.h"
#include "harness/judge/Verifier.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BuryPointer.h"

using namespace llvm;
using namespace regproof::harness;

namespace regproof::fuzz {

/// The value of -run-pass that takes up the work at \p At; empty if the text of
/// the function is not enough for that.
static std::string passesFrom(const MachineFunction &MF, const Checkpoint &At) {
  if (At.Assignment || At.Next.empty() ||
      !MF.getRegInfo().reservedRegsFrozen() || !changesFunctionsAlone(At.Next))
    return "";
  return AllocationRuns[0].starts_with((At.Next + ",").str())
             ? AllocationRuns[0].str()
             : At.Next.str();
}

/// The function of \p Module before one of the passes, most likely one that
/// changes it.
static std::string stopMidway(Sandbox &Box, StringRef Module, Random &Dice) {
  constexpr unsigned WeightOfChange = 20;
  Outline Shape;
  std::string Text, Passes, Chosen;
  unsigned Weights = 0;
  Runner(Box, [&](MachineFunction &MF, const Checkpoint &At) {
    bool Changed = Shape.update(MF);
    unsigned Weight = Passes.empty() ? 0 : Changed ? WeightOfChange : 1;
    Weights += Weight;
    if (Weight && Dice.below(Weights) < Weight)
      Chosen = "# RUN: llc -run-pass=" + Passes + "\n" + Text;
    Function &F = MF.getFunction();
    F.setName("f");
    F.getParent()->setTargetTriple(
        compat::asArgument(Triple(Box.dialect().Triple)));
    // A finding renames its function, and not the references to that.
    Passes = F.use_empty() ? passesFrom(MF, At) : "";
    if (Changed)
      Text.clear();
    if (Text.empty() && !Passes.empty())
      Text = printMir(MF, *At.Module);
  }).runBackend(Module, /*OnlyPasses=*/std::string("none"));
  return Chosen;
}

std::string makeMidwayCase(Sandbox &Box, StringRef Input, uint64_t Seed) {
  Random Dice(Seed);
  std::string Given =
      isMidwayCase(Input) ? Input.str() : stopMidway(Box, Input, Dice);
  std::string Edited;
  std::unique_ptr<MirModule> M;
  // LLVM cannot read all that it prints.
  if (mishapOf([&] {
        constexpr unsigned MostInstrs = 150;
        M = MirModule::read(Given, Box.machine());
        if (!M || M->Function->getInstructionCount() > MostInstrs)
          return;
        perturb(*M->Function, Dice);
        if (!runVerifier(*M->Function, /*Analyses=*/nullptr,
                         /*AllowSplitWebs=*/false))
          Edited = (StringRef(Given).split('\n').first + "\n" +
                    printMir(*M->Function, M->Code->getMMI()))
                       .str();
      }))
    BuryPointer(std::move(M));
  return Edited;
}

} // namespace regproof::fuzz
