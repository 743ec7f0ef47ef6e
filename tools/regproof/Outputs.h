// Looks after a command's output files, from before its work to its end. In
// between, each report says that the run has not finished, so that no signal
// and no failure can leave an old one that passes for current.

#ifndef REGPROOF_TOOLS_REGPROOF_OUTPUTS_H
#define REGPROOF_TOOLS_REGPROOF_OUTPUTS_H

#include "reports/Report.h"
#include "llvm/Support/Error.h"

namespace regproof::tool {

struct CommandFiles {
  std::vector<std::string> Inputs;
  /// Besides the reports.
  std::vector<std::string> Outputs;
  /// The reports that it names itself. They are absent until it has finished.
  std::vector<std::string> OwnReports;
};

/// Takes over each of \p Reports that can be written. Fails if any cannot, or
/// if any output is also an input or another output.
llvm::Error claimOutputs(llvm::ArrayRef<std::string> Reports,
                         const CommandFiles &Files);

/// Has the claimed reports give \p Why as the reason that there is no result.
llvm::Error markUnfinished(const llvm::Twine &Why);

/// Writes the claimed reports, and lets go of them.
llvm::Error writeReports(const reports::Report &R);

} // namespace regproof::tool

#endif
