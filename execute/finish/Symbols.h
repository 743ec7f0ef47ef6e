// Gives the symbols that an object lacks their addresses.

#ifndef REGPROOF_EXECUTE_FINISH_SYMBOLS_H
#define REGPROOF_EXECUTE_FINISH_SYMBOLS_H

#include "llvm/Support/Error.h"
#include <string>

namespace regproof::execute {

/// Makes each undefined symbol of \p Elf absolute. The address follows from the
/// name alone, so all objects agree on it.
llvm::Error defineSymbols(std::string &Elf);

} // namespace regproof::execute

#endif
