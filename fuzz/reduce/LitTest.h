// A reduced function as a test in the form of LLVM's own.

#ifndef REGPROOF_FUZZ_REDUCE_LITTEST_H
#define REGPROOF_FUZZ_REDUCE_LITTEST_H

#include "fuzz/reduce/Reducer.h"
#include "fuzz/trial/Case.h"

namespace regproof::fuzz {

/// \p Base, to run the passes of \p How. Its options need a ScopedOptions.
harness::CheckOptions optionsFor(const Recipe &How, harness::CheckOptions Base);

/// Takes out of \p How each option and each pass that \p Small does not need in
/// order to show its error.
void trimRecipe(Recipe &How, const Reduced &Small,
                const harness::CheckOptions &Base);

/// A test with one RUN line, which fails for as long as LLVM has the fault.
/// \p Loads are llc's -load options, where the passes need any.
std::string litTest(const Reduced &Small, const Recipe &How,
                    const harness::CheckOptions &Base,
                    llvm::ArrayRef<std::string> Loads);

} // namespace regproof::fuzz

#endif
