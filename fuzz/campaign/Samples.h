// Generated functions as files, so that two builds can judge the same ones.

#ifndef REGPROOF_FUZZ_CAMPAIGN_SAMPLES_H
#define REGPROOF_FUZZ_CAMPAIGN_SAMPLES_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace regproof::fuzz {

/// Writes \p Count files into \p Folder, each with a RUN line of LLVM's passes.
/// Writes none if that would change a file.
llvm::Error writeSamples(llvm::StringRef Target, unsigned Count, unsigned Seed,
                         llvm::StringRef Folder);

} // namespace regproof::fuzz

#endif
