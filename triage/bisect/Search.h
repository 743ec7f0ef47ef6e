// The searches of a bisection, apart from what they search.

#ifndef REGPROOF_TRIAGE_BISECT_SEARCH_H
#define REGPROOF_TRIAGE_BISECT_SEARCH_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace regproof::triage {

/// Given that \p Fails holds of \p Count and not of 0, a number of which it
/// holds and not of the one before. \p Show gets how many candidates are left.
llvm::Expected<size_t>
firstFailing(size_t Count,
             llvm::function_ref<llvm::Expected<bool>(size_t)> Fails,
             llvm::function_ref<void(size_t Left)> Show);

/// Given that \p Fails holds of \p All and not of none, a subset of which it
/// holds, and which needs each of its members.
llvm::Expected<std::vector<unsigned>> failingSubset(
    llvm::ArrayRef<unsigned> All,
    llvm::function_ref<llvm::Expected<bool>(std::vector<unsigned>)> Fails,
    llvm::function_ref<void(size_t Left)> Show);

} // namespace regproof::triage

#endif
