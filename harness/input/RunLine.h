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
  /// Where it stands in its file, from 1.
  unsigned Line = 0;
  /// Why the words alone do not tell what it does to that file; else empty.
  std::string Obstacle;

  /// The values of `-Name=value`, `--Name=value` and `-Name value`, in order.
  std::vector<std::string> values(llvm::StringRef Name) const;
  /// The last of those, or an empty string.
  std::string value(llvm::StringRef Name) const;
};

/// Whether only lit, a shell or a response file could tell what \p Word means.
bool isUnexpanded(llvm::StringRef Word);

/// The commands in the RUN lines of a lit test that run \p Program, in order.
/// One such as `%{llc} -O0` may, so it is among them, with that word first.
std::vector<Command> runCommands(llvm::StringRef Text, llvm::StringRef Program);
inline std::vector<Command> llcCommands(llvm::StringRef Text) {
  return runCommands(Text, "llc");
}

/// The same for the lines of a shell script.
std::vector<Command> scriptCommands(llvm::StringRef Text,
                                    llvm::StringRef Program);

} // namespace regproof::harness

#endif
