// How a MIR file spells one function, so that findings can speak its terms.

#ifndef REGPROOF_HARNESS_INPUT_SOURCESPELLING_H
#define REGPROOF_HARNESS_INPUT_SOURCESPELLING_H

#include <string>
#include <vector>

namespace regproof::harness {

/// Read from the text without parsing it, so a list counts only if it is as
/// long as what LLVM made of the function.
struct SourceSpelling {
  /// The line of each instruction, debug ones too, from 1.
  std::vector<unsigned> InstrLines;
  /// What follows `%` and `bb.`, by the number that LLVM gives each instead.
  std::vector<std::string> VirtRegs;
  std::vector<int> Blocks;
};

} // namespace regproof::harness

#endif
