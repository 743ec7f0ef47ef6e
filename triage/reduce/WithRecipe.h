// Reduces a function together with the way that llc is run on it.

#ifndef REGPROOF_TRIAGE_REDUCE_WITHRECIPE_H
#define REGPROOF_TRIAGE_REDUCE_WITHRECIPE_H

#include "triage/reduce/Reducer.h"

namespace regproof::triage {

/// Takes out of \p How each option and each pass that the error does not need.
/// If stock llc dies on \p From, it dies on the result too. With no \p Limit,
/// the function is only tidied.
/// \returns nothing if there is no error.
std::optional<Reduced> reduceWithRecipe(const harness::Source &From,
                                        harness::Recipe &How,
                                        const harness::CheckOptions &Base,
                                        llvm::ArrayRef<std::string> Loads,
                                        std::chrono::duration<double> Limit,
                                        bool KeepsDefined = false);

/// \p How, which runs the whole backend, up to the pass that goes wrong on \p
/// Small, so that llc prints the fault. Unchanged if llc cannot stop there.
harness::Recipe stoppedAtFault(const Reduced &Small, const harness::Recipe &How,
                               const harness::CheckOptions &Base);

} // namespace regproof::triage

#endif
