// A reduced function as a test in the form of LLVM's own.

#ifndef REGPROOF_FUZZ_REDUCE_LITTEST_H
#define REGPROOF_FUZZ_REDUCE_LITTEST_H

#include "fuzz/reduce/Reducer.h"
#include "fuzz/trial/Case.h"

namespace regproof::fuzz {

/// Reduces \p From, and takes out of \p How each option and each pass that the
/// error does not need. \returns nothing if there is no error.
std::optional<Reduced> reduceWithRecipe(const harness::Source &From,
                                        Recipe &How,
                                        const harness::CheckOptions &Base,
                                        std::chrono::duration<double> Limit);

/// A test with one RUN line, which fails for as long as LLVM has the fault.
/// \p Loads are llc's -load options, where the passes need any.
std::string litTest(const Reduced &Small, const Recipe &How,
                    const harness::CheckOptions &Base,
                    llvm::ArrayRef<std::string> Loads);

} // namespace regproof::fuzz

#endif
