// Reads compile_commands.json. Like a repro it is data: its commands are never
// run, and only the flags that choose the language or the code are taken.

#ifndef REGPROOF_WORKFLOWS_CODE_DATABASE_H
#define REGPROOF_WORKFLOWS_CODE_DATABASE_H

#include "harness/input/RunLine.h"
#include "reports/Report.h"

namespace regproof::workflows {

/// One compilation of a C or C++ file.
struct CompileEntry {
  std::string Database;
  /// Both are absolute.
  std::string Directory, Source;
  /// For clang's driver.
  harness::Command Flags;

  /// The arguments that make `check` take only this source.
  std::vector<std::string> arguments() const;
};

/// As harness::findInputs, but a folder that has a compile_commands.json and no
/// IR or MIR stands for that. No search enters \p Excluded from above.
std::vector<std::string> findFiles(llvm::ArrayRef<std::string> Paths,
                                   reports::Report &Unlisted,
                                   llvm::ArrayRef<std::string> Excluded = {});

/// Takes the databases out of \p Files, and gives their entries for \p Sources,
/// or for all if that is empty. What fails or is passed over goes to \p Unread.
std::vector<CompileEntry> takeDatabases(std::vector<std::string> &Files,
                                        llvm::ArrayRef<std::string> Sources,
                                        reports::Report &Unread);

} // namespace regproof::workflows

#endif
