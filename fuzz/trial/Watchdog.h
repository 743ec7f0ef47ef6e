// Ends a fuzz target that libFuzzer cannot. libFuzzer's signal handlers
// allocate, so they wait for ever if the signal, or a recovery from a crash,
// has left malloc locked.

#ifndef REGPROOF_FUZZ_TRIAL_WATCHDOG_H
#define REGPROOF_FUZZ_TRIAL_WATCHDOG_H

#include "llvm/ADT/StringRef.h"

namespace regproof::fuzz {

/// Unless it is called again within \p Seconds, saves \p Case in \p Folder as
/// libFuzzer would after a timeout, and ends the process.
void expectProgress(llvm::StringRef Case, llvm::StringRef Folder,
                    unsigned Seconds);

} // namespace regproof::fuzz

#endif
