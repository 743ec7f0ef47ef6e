// Checks the same code with two regproofs, for as long as there is time.

#ifndef REGPROOF_WORKFLOWS_COMPARE_BOTHSIDES_H
#define REGPROOF_WORKFLOWS_COMPARE_BOTHSIDES_H

#include "workflows/compare/Agenda.h"

namespace regproof::workflows {

enum CompareSide { BaselineSide, PatchedSide };

struct SidesOptions {
  /// By CompareSide.
  std::string Programs[2];
  /// For `check`.
  std::vector<std::string> Options;
  unsigned Jobs = 1;
  double Seconds = 0;
};

struct SidesResult {
  /// By CompareSide. Both cover the same functions.
  reports::Report Runs[2];
  reports::PatchFigures Figures;
};

/// Prints its progress.
SidesResult runBothSides(llvm::ArrayRef<ComparedFile> Files,
                         const SidesOptions &Options);

} // namespace regproof::workflows

#endif
