// Makes the cases of the aim `midway`. Each is a MIR file with a function as
// the backend gave it to some pass, edited, and a RUN line for that pass.

#ifndef REGPROOF_FUZZ_TRIAL_MIDWAY_H
#define REGPROOF_FUZZ_TRIAL_MIDWAY_H

#include "fuzz/generate/Random.h"
#include "fuzz/trial/Runner.h"

namespace regproof::fuzz {

/// Whether \p Input, of that aim, is a case already, and not a seed in IR.
inline bool isMidwayCase(llvm::StringRef Input) {
  return Input.starts_with("# RUN");
}

/// A case from \p Input, which is a case or a module of IR. It depends only on
/// the arguments, and is empty if \p Input gives none.
std::string makeMidwayCase(Sandbox &Box, llvm::StringRef Input, uint64_t Seed);

} // namespace regproof::fuzz

#endif
