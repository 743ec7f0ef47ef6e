#include "fuzz/campaign/Placement.h"
#include "harness/input/Machine.h"
#include "harness/passes/Table.h"
#include "harness/pipeline/Emit.h"
#include "llvm/ADT/StringExtras.h"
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

} // namespace regproof::fuzz
