// Lets this process outlive a crash or a hang of LLVM, and tells where that
// was.

#ifndef REGPROOF_FUZZ_TRIAL_RECOVERY_H
#define REGPROOF_FUZZ_TRIAL_RECOVERY_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include <optional>
#include <string>

namespace regproof::fuzz {

struct Mishap {
  bool IsHang;
  /// For a crash, as host::CrashRecord names it.
  std::string Frame;
};

/// \returns nothing if \p Work returns. Otherwise memory may be damaged.
std::optional<Mishap> mishapOf(llvm::function_ref<void()> Work);

/// Within that work: whether what follows, up to the next call, is a hang if it
/// takes a fifth of a second. No pass needs that long for a generated function.
void watchForHang(bool Watches);

} // namespace regproof::fuzz

#endif
