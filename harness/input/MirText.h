// What regproof does to the text of a MIR file before LLVM parses it.

#ifndef REGPROOF_HARNESS_INPUT_MIRTEXT_H
#define REGPROOF_HARNESS_INPUT_MIRTEXT_H

#include "harness/input/SourceSpelling.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace regproof::harness {

/// One machine function of a file. Lines count from 1, in the original.
struct MirDocument {
  unsigned Line = 0;
  SourceSpelling Spelling;
  /// Whether the file itself marks the function `failedISel`.
  bool FailedISel = false;
};

/// LLVM's parser verifies each function and aborts on broken liveness, which is
/// just the input that we want to explain. It spares a function marked
/// `failedISel`, so this marks them all; the loader takes the mark off again.
class MirText {
public:
  explicit MirText(llvm::StringRef Original);

  /// The text for LLVM's parser.
  const std::string &marked() const { return Marked; }
  /// The line of the original for a line of marked().
  unsigned originalLine(unsigned MarkedLine) const;

  const std::vector<MirDocument> &functions() const { return Functions; }
  /// Whether the file ends other documents with `...`, but not its last.
  bool breaksOff() const { return ClosesSome && IsOpen; }

private:
  std::string Marked;
  /// The lines of marked() that the original lacks, in order.
  std::vector<unsigned> Added;
  std::vector<MirDocument> Functions;
  bool ClosesSome = false;
  bool IsOpen = false;
};

} // namespace regproof::harness

#endif
