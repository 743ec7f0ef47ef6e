// What a command shows while it runs, and how it ends.

#ifndef REGPROOF_TOOLS_REGPROOF_CONSOLE_H
#define REGPROOF_TOOLS_REGPROOF_CONSOLE_H

#include "harness/workers/Pool.h"
#include "tools/regproof/Options.h"

namespace regproof::tool {

class Console {
public:
  explicit Console(llvm::raw_ostream &OS = llvm::outs()) : OS(OS) {
    All.stamp();
  }

  /// Shows a run that is over.
  explicit Console(reports::Report Whole);

  /// Runs \p Tasks, and shows their progress and results.
  void run(llvm::ArrayRef<harness::Task> Tasks);

  /// Shows every problem and new error of \p Part, and the first few of the
  /// rest.
  void add(reports::Report Part);
  /// Shows only its problems.
  void addQuietly(reports::Report Part);

  void say(llvm::StringRef Text);

  /// Shows \p Line until the next output, if there is a terminal.
  void showProgress(const llvm::Twine &Line);

  /// Prints the summary and writes the reports.
  ExitStatus finish();

private:
  void showFindings(const reports::Report &Part);
  void clearProgress();

  llvm::raw_ostream &OS;
  reports::Report All;
  /// By severity.
  unsigned Shown[3] = {};
  unsigned ShownDemanded = 0;
  unsigned Hidden = 0;
  bool ShowsProgress = false;
};

} // namespace regproof::tool

#endif
