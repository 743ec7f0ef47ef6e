// Guesses why a parser of LLVM has refused a file.

#ifndef REGPROOF_HARNESS_INPUT_HINTS_H
#define REGPROOF_HARNESS_INPUT_HINTS_H

#include "harness/input/Source.h"

namespace regproof::harness {

/// A remark in brackets to follow the parser's \p Message, or nothing.
std::string likelyCause(const Source &From, llvm::StringRef Message);

} // namespace regproof::harness

#endif
