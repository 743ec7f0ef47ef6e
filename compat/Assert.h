// `assert` follows NDEBUG, which must match the LLVM that we link. Our own
// invariants hold in every build: a verifier had better stop than go on
// wrongly.

#ifndef REGPROOF_COMPAT_ASSERT_H
#define REGPROOF_COMPAT_ASSERT_H

#include "llvm/Support/ErrorHandling.h"

#define REGPROOF_ASSERT(Condition)                                             \
  (LLVM_LIKELY(Condition)                                                      \
       ? void()                                                                \
       : llvm::report_fatal_error(                                             \
             "regproof's own assertion failed: " #Condition))

#endif
