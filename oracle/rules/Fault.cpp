#include "oracle/rules/Fault.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace regproof::oracle {

void FaultList::add(const Rule &Broken, function_ref<Fault()> Describe,
                    const Claimant &Of) {
  Key This(&Broken, Of.Name);
  auto IsAlike = [&](const Fault &F) {
    return Key(F.Broken, F.Of.Name) == This;
  };
  if (is_contained(Warned, This) || count_if(Faults, IsAlike) == ErrorsPerRule)
    return;

  Fault New = Describe();
  New.Broken = &Broken;
  New.Of = Of;
  if (!New.isError())
    Warned.push_back(This);
  // Several reads can show one flag to be wrong.
  if (none_of(Faults, [&](const Fault &F) {
        return IsAlike(F) && F.Where.At == New.Where.At &&
               F.Where.Block == New.Where.Block &&
               (New.Where.At.Index != NoId || F.Message == New.Message);
      }))
    Faults.push_back(std::move(New));
}

std::vector<Fault> FaultList::take() { return std::exchange(Faults, {}); }

} // namespace regproof::oracle
