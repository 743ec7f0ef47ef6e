// The YAML keys of a machine function, as lines of text.

#ifndef REGPROOF_HARNESS_INPUT_MIRKEYS_H
#define REGPROOF_HARNESS_INPUT_MIRKEYS_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace regproof::harness {

/// The keys of the function in \p Printed, a file as LLVM prints it.
std::vector<std::string> mirKeys(llvm::StringRef Printed);

/// \p Printed without \p Key and its value.
std::string withoutMirKey(llvm::StringRef Printed, llvm::StringRef Key);

/// Spells the keys that a neighbouring release has printed as this one reads
/// them, line for line. It drops only what says nothing or can be inferred.
class Respeller {
public:
  std::string respell(llvm::StringRef Line);

private:
  /// The line that opened a list of save or restore points, up to its colon.
  llvm::StringRef OpenList;
};

/// Likewise for a line of a function's body.
std::string respellInstruction(llvm::StringRef Line);

} // namespace regproof::harness

#endif
