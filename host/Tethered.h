// Runs a program that starts others, such as a build, so that all of them end
// with this process.

#ifndef REGPROOF_HOST_TETHERED_H
#define REGPROOF_HOST_TETHERED_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace regproof::host {

/// Runs \p Words with this process's standard error, and with its standard
/// output unless \p Output names a file. \returns the exit status. A signal
/// that a Workspace holds back ends the program first, and makes this fail.
llvm::Expected<int> runTethered(llvm::ArrayRef<std::string> Words,
                                const std::string &Output = "");

/// The same, but any status other than 0 is a failure.
llvm::Error runToSuccess(llvm::ArrayRef<std::string> Words,
                         const std::string &Output = "");

} // namespace regproof::host

#endif
