#include "fuzz/trial/Placement.h"
#include "harness/input/Machine.h"
#include "harness/passes/Table.h"
#include "harness/pipeline/Emit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Pass.h"
#include "llvm/PassInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace regproof::harness;

namespace regproof::fuzz {

Expected<FuzzingPlace> placementOf(const Insertion &Inserted,
                                   const targets::Dialect &Target) {
  Expected<std::unique_ptr<TargetMachine>> Machine =
      createMachine({.Triple = Target.Triple.str()});
  if (!Machine)
    return Machine.takeError();
  Expected<std::vector<BackendPass>> All = backendPasses(**Machine);
  if (!All)
    return All.takeError();
  auto PlaceOf = [&](StringRef Name) {
    return find_if(*All, [&](const BackendPass &P) {
      return P.IsMachinePass && P.Name == Name;
    });
  };
  auto Anchor = PlaceOf(Inserted.After);
  if (Anchor == All->end())
    return Inserted.misplaced();

  // The latest stage that has begun by then.
  auto Lowering = to_vector(split(LoweringRuns[0], ',')),
       Coalescing = to_vector(split(CoalescingRuns[1], ',')),
       Allocation = to_vector(split(AllocationRuns[0], ','));
  if (Anchor >= PlaceOf(Allocation.back()))
    return FuzzingPlace{Aim::Late, Inserted.Passes};
  FuzzingPlace Found{Anchor >= PlaceOf(Allocation.front()) ? Aim::Allocate
                     : Anchor >= PlaceOf(Lowering.back())  ? Aim::Coalesce
                                                           : Aim::Lower};
  for (StringRef Pass : Found.At == Aim::Allocate   ? Allocation
                        : Found.At == Aim::Coalesce ? Coalescing
                                                    : Lowering)
    if (PlaceOf(Pass) <= Anchor)
      Found.Passes.push_back(Pass.str());
  append_range(Found.Passes, Inserted.Passes);
  // An assignment is not in the text until it is rewritten.
  if (Found.At == Aim::Allocate)
    Found.Passes.push_back(Allocation.back().str());
  return Found;
}

/// After allocation, each later pass counts on these having run.
constexpr StringLiteral ShapingPasses[] = {"prologepilog", "prolog-epilog",
                                           "postrapseudos", "post-ra-pseudos"};

bool changesFunctionsAlone(StringRef Name) {
  const PassInfo *Info = Pass::lookupPassInfo(Name);
  return Info && !Info->isAnalysis() && Info->getNormalCtor() &&
         std::unique_ptr<Pass>(Info->createPass())->getPassKind() ==
             PT_Function;
}

Expected<std::vector<FuzzingPlace>>
placesOfProvedPasses(TargetMachine &Machine) {
  Expected<std::vector<BackendPass>> All = backendPasses(Machine);
  if (!All)
    return All.takeError();
  auto Lowering = to_vector(split(LoweringRuns[0], ',')),
       Allocation = to_vector(split(AllocationRuns[0], ','));
  std::vector<FuzzingPlace> Places;
  // Where the backend has got to, and what takes an input of that aim there.
  std::optional<FuzzingPlace> Now;
  for (const BackendPass &P : *All) {
    if (!P.IsMachinePass)
      continue;
    bool IsElsewhere = is_contained(Lowering, P.Name) ||
                       is_contained(Allocation, P.Name) ||
                       is_contained(split(CoalescingRuns[1], ','), P.Name);
    if (Now && !IsElsewhere && isRegisterPass(P.Name) &&
        changesFunctionsAlone(P.Name)) {
      Places.push_back(*Now);
      Places.back().Passes.push_back(P.Name);
    }
    if (P.Name == "finalize-isel")
      Now = {Aim::Lower};
    else if (P.Name == Lowering.front() || P.Name == Allocation.front())
      Now.reset();
    else if (P.Name == Lowering.back())
      Now = {Aim::Coalesce};
    else if (P.Name == Allocation.back())
      Now = {Aim::Allocate, {Allocation.begin(), Allocation.end()}};
    else if (Now && is_contained(ShapingPasses, P.Name))
      Now->Passes.push_back(P.Name);
  }
  return Places;
}

} // namespace regproof::fuzz
