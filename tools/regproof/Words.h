// The command line as the user spelled it, for commands that repeat a part of
// it.

#ifndef REGPROOF_TOOLS_REGPROOF_WORDS_H
#define REGPROOF_TOOLS_REGPROOF_WORDS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/CommandLine.h"

namespace regproof::tool {

using Arguments = llvm::ArrayRef<const char *>;

struct TypedWord {
  /// Without dashes; empty for a positional argument.
  llvm::StringRef Option;
  llvm::StringRef Value;
  /// As one word, even if the value stood apart.
  std::string Text;
  /// Whether it comes after `--`.
  bool FollowsDashes = false;
};

/// \p All without the program and the command.
std::vector<TypedWord> wordsOf(Arguments All,
                               const llvm::cl::SubCommand &Command);

/// The options that bear on what is found: none that names an output, shares
/// out the work or picks functions.
std::vector<std::string> replayOptions(llvm::ArrayRef<TypedWord> Words);

/// The -load options, and then those that are LLVM's or a plugin's. They
/// are for runs that list all their passes, so --insert-after is not one.
std::vector<std::string> backendOptions(llvm::ArrayRef<TypedWord> Words);

} // namespace regproof::tool

#endif
