#include "harness/passes/Table.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Pass.h"

using namespace llvm;

namespace regproof::harness {

static const KnownPass *findKnownPass(StringRef Name) {
  const KnownPass *It = find_if(KnownPasses, [&](const KnownPass &P) {
    return Name == P.Name || Name == P.OtherName;
  });
  return It == std::end(KnownPasses) || Name.empty() ? nullptr : It;
}

bool hasTrait(StringRef Pass, KnownPass::Trait T) {
  const KnownPass *Known = findKnownPass(Pass);
  return Known && Known->Traits & T;
}

StringRef enginePassFor(StringRef Pass) {
  const KnownPass *Known = findKnownPass(Pass);
  return Known && !Known->OfEngine.empty() ? StringRef(Known->OfEngine) : Pass;
}

std::string localPassName(StringRef Name) {
  if (const KnownPass *Known = findKnownPass(Name))
    for (StringRef Candidate :
         {Name, StringRef(Known->Name), StringRef(Known->OtherName)})
      if (!Candidate.empty() && Pass::lookupPassInfo(Candidate))
        return Candidate.str();
  return Name.str();
}

} // namespace regproof::harness
