#include "fuzz/trial/Plan.h"
#include "fuzz/generate/Stages.h"
#include "harness/passes/Table.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace regproof::fuzz {

static std::vector<std::string> listed(StringRef Names) {
  auto Each = split(Names, ',');
  return {Each.begin(), Each.end()};
}

static std::vector<std::string>
llvmPasses(Aim At, const targets::Dialect &Target, Random &Dice) {
  auto OneOf = [&](ArrayRef<StringLiteral> Runs) {
    return listed(Dice.pick(Runs));
  };
  switch (At) {
  case Aim::Coalesce:
    return listed(harness::CoalescingRuns[Dice.percent(80) ? 0 : 1]);
  case Aim::Lower:
    return OneOf(harness::LoweringRuns);
  case Aim::Edits:
    return {"regproof-edit-llvm"};
  case Aim::Allocate:
    return OneOf(harness::AllocationRuns);
  case Aim::Late:
    if (Dice.percent(35))
      return {Dice.pick(listed(Target.LatePasses))};
    return OneOf(harness::LateRuns);
  }
  llvm_unreachable("unknown aim");
}

static std::vector<std::string> enginePasses(Aim At) {
  switch (At) {
  case Aim::Coalesce:
    return {"regproof-coalescer"};
  case Aim::Lower:
    return {"regproof-phi-elim"};
  case Aim::Edits:
    return {"regproof-edit"};
  case Aim::Allocate:
    return {};
  case Aim::Late:
    return {"regproof-liveness"};
  }
  llvm_unreachable("unknown aim");
}

std::optional<Plan> makePlan(const Catalog &Known, StringRef Input,
                             const PlanOptions &Options) {
  Random Dice(xxh3_64bits(Input));
  Plan Made{Input.str()};
  if (Options.At == Aim::Lower || Options.At == Aim::Late) {
    std::unique_ptr<MachineFunction> MF = Known.Box.parse(Input);
    if (!MF)
      return std::nullopt;
    if (Options.At == Aim::Lower)
      convertToSSA(Known, *MF);
    else
      assignRegisters(Known, *MF, Dice);
    Made.Body = Known.Box.print(*MF);
  }

  std::vector<std::string> Shared;
  if (Options.At != Aim::Late && Dice.percent(15))
    Shared.emplace_back("-enable-subreg-liveness");
  // Small functions reach LLVM's code for large ones only with these lowered.
  Recipe Stock{Options.Passes.empty()
                   ? llvmPasses(Options.At, Known.Box.dialect(), Dice)
                   : Options.Passes,
               Shared};
  if (Options.At == Aim::Coalesce && Dice.percent(20))
    append_range(Stock.Options, listed("-large-interval-size-threshold=2,"
                                       "-large-interval-freq-threshold=2,"
                                       "-late-remat-update-threshold=1"));
  if (Options.At == Aim::Allocate && Dice.percent(50))
    Stock.Options.emplace_back("-stress-regalloc=5");

  if (!Options.EngineOnly || !Options.Passes.empty())
    Made.Recipes.push_back(std::move(Stock));
  if (Recipe Engine{enginePasses(Options.At), Shared};
      Options.Passes.empty() && !Engine.Passes.empty())
    Made.Recipes.push_back(std::move(Engine));
  return Made;
}

} // namespace regproof::fuzz
