// A reduced function as a test in the form of LLVM's own.

#ifndef REGPROOF_TRIAGE_REDUCE_LITTEST_H
#define REGPROOF_TRIAGE_REDUCE_LITTEST_H

#include "triage/reduce/Reducer.h"

namespace regproof::triage {

constexpr llvm::StringLiteral UnsteadyRemark =
    "llc did not fail on this, so the fault may be a use of freed memory.";

/// A test with one RUN line, which fails for as long as LLVM has the fault.
/// \p Loads are llc's -load options, where the passes need any.
std::string litTest(const Reduced &Small, const harness::Recipe &How,
                    const harness::CheckOptions &Base,
                    llvm::ArrayRef<std::string> Loads);

} // namespace regproof::triage

#endif
