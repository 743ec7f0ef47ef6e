// Runs a command that the user has typed.

#ifndef REGPROOF_HOST_SHELL_H
#define REGPROOF_HOST_SHELL_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace regproof::host {

struct ShellResult {
  /// How it failed; empty if it exited with 0.
  std::string Failure;
  /// The end of what it printed.
  std::string Output;
  double Seconds = 0;
};

/// Has sh run \p Command, with \p Argument as $1 and no input, for at most
/// \p Seconds by the clock. Its whole process group ends with it, or with this
/// process.
ShellResult runShell(const std::string &Command, const std::string &Argument,
                     double Seconds);

} // namespace regproof::host

#endif
