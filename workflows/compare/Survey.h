// What code a backend makes of each function, so that two LLVMs can be told
// apart for less than it costs to check them.

#ifndef REGPROOF_WORKFLOWS_COMPARE_SURVEY_H
#define REGPROOF_WORKFLOWS_COMPARE_SURVEY_H

#include "harness/run/Check.h"

namespace regproof::workflows {

/// Makes \p Options judge only the input, and describe the code in \p Path.
llvm::Error surveyInto(const std::string &Path, harness::CheckOptions &Options);

struct FileSurvey {
  /// Hashes of each function's states, by the option that picks the function.
  std::map<std::string, std::set<std::string>> Code;
  reports::CodeCost Cost;
  /// Whether all of it could be read and run, and is valid.
  bool IsFit = true;
  bool Crashed = false;
};

/// By file. \p Text is what a survey wrote, and \p Run is its report.
std::map<std::string, FileSurvey> readSurvey(llvm::StringRef Text,
                                             const reports::Report &Run);

} // namespace regproof::workflows

#endif
