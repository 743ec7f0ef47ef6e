// What differs between the LLVM releases that regproof builds against: llc's
// flags.

#ifndef REGPROOF_COMPAT_FLAGS_H
#define REGPROOF_COMPAT_FLAGS_H

#include "llvm/CodeGen/CommandFlags.h"

namespace regproof::compat {

/// Gives a function, or each of a module, the attributes that the flags ask
/// for.
void applyFlags(auto &Code, llvm::StringRef CPU, llvm::StringRef Features) {
  using llvm::codegen::setFunctionAttributes;
  if constexpr (requires { setFunctionAttributes(Code, CPU, Features); })
    setFunctionAttributes(Code, CPU, Features);
  else
    setFunctionAttributes(CPU, Features, Code);
}

} // namespace regproof::compat

#endif
