#include "fuzz/trial/Plan.h"
#include "fuzz/generate/Exotic.h"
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
  default:
    llvm_unreachable("this aim borrows the input of others");
  }
}

static std::vector<std::string> enginePasses(Aim At) {
  switch (At) {
  case Aim::Coalesce:
    return {"regproof-coalescer"};
  case Aim::Lower:
    return {"regproof-phi-elim"};
  case Aim::Edits:
    return {"regproof-edit"};
  case Aim::Late:
    return {"regproof-liveness"};
  default:
    return {};
  }
}

/// The kind of input, and the passes of LLVM that get it.
static FuzzingPlace choosePlace(const Catalog &Known,
                                const PlanOptions &Options, Random &Dice) {
  constexpr Aim Stages[] = {Aim::Coalesce, Aim::Coalesce, Aim::Lower,
                            Aim::Allocate, Aim::Late};
  if (Options.At == Aim::Passes)
    return Dice.pick(Options.Places);
  if (!Options.Passes.empty())
    return {Options.At == Aim::Exotic ? Aim::Coalesce : Options.At,
            Options.Passes};
  Aim At = Options.At == Aim::Exotic ? Dice.pick(Stages) : Options.At;
  return {At, llvmPasses(At, Known.Box.dialect(), Dice)};
}

std::optional<Plan> makePlan(const Catalog &Known, StringRef Input,
                             const PlanOptions &Options) {
  Random Dice(xxh3_64bits(Input));
  auto [At, Passes] = choosePlace(Known, Options, Dice);
  Plan Made{Input.str()};
  bool IsShortOfRegisters = At == Aim::Allocate && Dice.percent(50);
  if (At == Aim::Lower || At == Aim::Late ||
      (IsShortOfRegisters && !Known.IsExotic)) {
    std::unique_ptr<MachineFunction> MF = Known.Box.parse(Input);
    if (!MF)
      return std::nullopt;
    if (At == Aim::Lower)
      convertToSSA(Known, *MF);
    else if (At == Aim::Late)
      assignRegisters(Known, *MF, Dice);
    else
      addPressure(Known, *MF, Dice);
    Made.Body = Known.Box.print(*MF);
  }

  std::vector<std::string> Shared;
  if (Known.IsExotic && At != Aim::Late &&
      Dice.percent(Options.At == Aim::Exotic ? 50 : 15))
    Shared.emplace_back(ForcedLanes);
  Recipe Stock{Passes, Shared};
  if (Known.IsExotic && At == Aim::Coalesce && Dice.percent(20))
    for (StringRef Option : LowCutOffs)
      Stock.Options.emplace_back(Option);
  if (Known.IsExotic && At == Aim::Late && Dice.percent(30))
    Stock.Options.emplace_back(SpillChains);
  if (Known.IsExotic && At == Aim::Lower && Options.Passes.empty() &&
      Dice.percent(50))
    Stock.Passes = listed(Dice.pick(harness::EarlyIntervalRuns));
  if (Known.IsExotic && IsShortOfRegisters)
    Stock.Options.emplace_back(FewRegisters);

  if (!Options.EngineOnly || !Options.Passes.empty())
    Made.Recipes.push_back(std::move(Stock));
  // The engine doubles the cost of a case, and has a campaign of its own.
  if (Recipe Engine{enginePasses(At), Shared};
      Options.Passes.empty() && Options.At != Aim::Passes &&
      !Engine.Passes.empty() && (Options.EngineOnly || Dice.percent(20)))
    Made.Recipes.push_back(std::move(Engine));
  return Made;
}

} // namespace regproof::fuzz
