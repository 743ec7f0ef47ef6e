// Validates a change to LLVM: checks the same code with and without it.

#ifndef REGPROOF_WORKFLOWS_COMPARE_PATCH_H
#define REGPROOF_WORKFLOWS_COMPARE_PATCH_H

#include "reports/Report.h"
#include "workflows/Installation.h"

namespace regproof::workflows {

struct PatchOptions {
  Installation Own;
  /// The baseline and the patched LLVM, as toolFor takes them.
  std::string Sides[2];
  /// The user's files and folders. Without any, the corpus is checked.
  std::vector<std::string> Inputs;
  std::optional<RealCodeChoice> RealCode;
  /// Functions for each target.
  unsigned Generated = 0;
  /// All that both sides have, if empty.
  std::vector<std::string> Targets;
  /// From the end of the builds.
  double Seconds = 0;
  unsigned Jobs = 1;
  /// Gets the reports of the two sides.
  std::string Out;
  /// The user's options.
  std::vector<std::string> ForCheck;
};

/// The files in Out for the two sides.
constexpr const char *SideReports[] = {"/baseline.json", "/patched.json"};

/// The patched side's report, compared with the baseline's.
llvm::Expected<reports::Report> comparePatch(const PatchOptions &Options);

} // namespace regproof::workflows

#endif
