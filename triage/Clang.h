// Turns C or C++ into the IR that clang would hand its backend.

#ifndef REGPROOF_TRIAGE_CLANG_H
#define REGPROOF_TRIAGE_CLANG_H

#include "harness/input/RunLine.h"
#include "harness/input/Source.h"

namespace regproof::triage {

/// The flags of a clang command that say what code to make. A stranger may have
/// written it, so none is kept that loads, runs or writes anything.
harness::Command safeFlags(const harness::Command &Clang);

/// The llc options that stand for what \p Flags ask of the backend.
harness::Command backendFlags(const harness::Command &Flags);

/// Runs \p Program, or else the clang of the LLVM under test, on \p Path.
llvm::Expected<harness::Source> compileToIR(llvm::StringRef Program,
                                            const harness::Command &Flags,
                                            llvm::StringRef Path);

} // namespace regproof::triage

#endif
