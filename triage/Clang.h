// Turns C or C++ into the IR that clang would hand its backend.

#ifndef REGPROOF_TRIAGE_CLANG_H
#define REGPROOF_TRIAGE_CLANG_H

#include "harness/input/RunLine.h"
#include "harness/input/Source.h"

namespace regproof::triage {

/// The libraries that \p Flags make clang load, which may bring machine passes.
std::vector<std::string> pluginsOf(const harness::Command &Flags);

/// What \p Flags hand to LLVM with -mllvm.
harness::Command llvmOptionsOf(const harness::Command &Flags);

/// The llc options that stand for what \p Flags ask of the backend.
harness::Command backendFlags(const harness::Command &Flags);

/// Runs \p Program, or else the clang of the LLVM under test, on \p Path.
/// \p Messages gets what it prints.
llvm::Expected<harness::Source> compileToIR(llvm::StringRef Program,
                                            const harness::Command &Flags,
                                            llvm::StringRef Path,
                                            std::string *Messages = nullptr);

} // namespace regproof::triage

#endif
