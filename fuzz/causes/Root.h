// Guesses the bug behind an error from its reduced function.
//
// One bug shows in many ways: a lost value is a wrong interval here, a crash or
// a miscompile there. What stays the same is the pass, the unusual thing that
// the function needs, and what the pass does to it.

#ifndef REGPROOF_FUZZ_CAUSES_ROOT_H
#define REGPROOF_FUZZ_CAUSES_ROOT_H

#include "fuzz/trial/Symptom.h"

namespace llvm {
class MachineFunction;
} // namespace llvm

namespace regproof::fuzz {

/// \p F is the error that a pass makes of \p Reduced.
RootCause rootInMir(llvm::MachineFunction &Reduced, const reports::Finding &F);

/// For an error that no MIR shows, like one of instruction selection.
RootCause rootInIR(const reports::Finding &F);

} // namespace regproof::fuzz

#endif
