// Sharing out the functions of one input among tasks.

#ifndef REGPROOF_HARNESS_RUN_PARTS_H
#define REGPROOF_HARNESS_RUN_PARTS_H

#include "harness/input/Load.h"
#include "harness/run/CheckTasks.h"
#include "harness/workers/Supervisor.h"

namespace regproof::harness {

/// Up to \p Jobs parts, but few enough that reading \p File for each pays.
std::vector<Part> partsOf(llvm::StringRef File, unsigned Jobs);

/// Where findings about \p F come from. \p Command is `check` or `prove`, and
/// \p Files are its inputs, of which the last holds \p F.
FunctionOrigin originOf(const LoadedModule &Loaded, const LoadedFunction &F,
                        llvm::StringRef Command,
                        llvm::ArrayRef<std::string> Files,
                        const CheckOptions &Options);

/// Supervises the functions of \p All that fall to \p Mine and that \p Options
/// ask for. The input has been read by now. Parts are of equal \p Sizes, by
/// function, or else of equally many functions.
reports::Report supervisePart(const Batch &All, Part Mine,
                              const CheckOptions &Options,
                              TaskProgress &Progress,
                              llvm::ArrayRef<uint64_t> Sizes = {});

/// Loads \p From, and checks the functions that fall to \p Mine.
llvm::Expected<reports::Report> checkPart(const Source &From, Part Mine,
                                          const CheckOptions &Options,
                                          TaskProgress &Progress);

} // namespace regproof::harness

#endif
