// Starts a program that must not be able to do harm.

#ifndef REGPROOF_EXECUTE_RUN_CONFINE_H
#define REGPROOF_EXECUTE_RUN_CONFINE_H

#include "llvm/ADT/ArrayRef.h"
#include <string>

namespace regproof::execute {

/// Replaces this process with the program \p Words, which gets \p Files as its
/// descriptors from 0 up, and no others. Its time and memory are limited, and
/// it can neither change a file nor reach another process or the network.
[[noreturn]] void becomeConfined(llvm::ArrayRef<std::string> Words,
                                 llvm::ArrayRef<int> Files);

} // namespace regproof::execute

#endif
