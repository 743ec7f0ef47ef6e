// What reports call a pass.

#ifndef REGPROOF_HARNESS_PIPELINE_NAMES_H
#define REGPROOF_HARNESS_PIPELINE_NAMES_H

#include "llvm/Pass.h"
#include "llvm/PassInfo.h"
#include <algorithm>

namespace regproof::harness {

/// A pass that llc has no name for gets one made from its title.
inline std::string passName(const llvm::Pass &P) {
  const llvm::PassInfo *Info = llvm::Pass::lookupPassInfo(P.getPassID());
  if (Info && !Info->getPassArgument().empty())
    return Info->getPassArgument().str();
  std::string Title = P.getPassName().lower();
  // --pass splits its list at commas.
  std::ranges::replace_if(
      Title, [](char C) { return C == ' ' || C == ','; }, '-');
  return Title;
}

} // namespace regproof::harness

#endif
