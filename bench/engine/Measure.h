// Compiles one module and measures what its coalescer costs and leaves.

#ifndef REGPROOF_BENCH_ENGINE_MEASURE_H
#define REGPROOF_BENCH_ENGINE_MEASURE_H

#include "llvm/Support/Error.h"
#include <map>

namespace regproof::bench {

struct Figures {
  /// What the coalescer is given. Debug instructions never count.
  double InputInstrs = 0, InputCopies = 0;
  /// Processor time from the end of two-address lowering to the end of the
  /// coalescer, which for LLVM takes in slot indexes and intervals.
  double Seconds = 0;
  /// How far the resident set grows in that span; zero without --memory.
  double Bytes = 0;
  /// COPY and SUBREG_TO_REG after it, and the same by runs for each call.
  double Copies = 0, WeightedCopies = 0;
  /// After the last pass.
  double FinalInstrs = 0, SpillsAndReloads = 0;
  /// Processor time of all passes.
  double WholeSeconds = 0;

  Figures &operator+=(const Figures &Other);
};

using FiguresByFunction = std::map<std::string, Figures>;

/// \p Path holds IR. The time of all passes stands under the empty name.
llvm::Expected<FiguresByFunction> measure(llvm::StringRef Path, bool UseEngine);

} // namespace regproof::bench

#endif
