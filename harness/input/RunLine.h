// Command lines found in input files. They are parsed, and never executed.

#ifndef REGPROOF_HARNESS_INPUT_RUNLINE_H
#define REGPROOF_HARNESS_INPUT_RUNLINE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace regproof::harness {

/// The arguments of one program, without its name.
struct Command {
  std::vector<std::string> Words;

  /// The values of `-Name=value`, `--Name=value` and `-Name value`, in order.
  std::vector<std::string> values(llvm::StringRef Name) const;
  /// The last of those, or an empty string.
  std::string value(llvm::StringRef Name) const;
};

/// The llc commands in the RUN lines of a lit test, in order.
std::vector<Command> llcCommands(llvm::StringRef Text);

} // namespace regproof::harness

#endif
