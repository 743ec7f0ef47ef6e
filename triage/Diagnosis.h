// All that triage finds out about a repro, and how it is written down.

#ifndef REGPROOF_TRIAGE_DIAGNOSIS_H
#define REGPROOF_TRIAGE_DIAGNOSIS_H

#include "reports/Report.h"
#include "llvm/Support/Error.h"

namespace regproof::triage {

struct Diagnosis {
  /// The sentences of the verdict.
  std::vector<std::string> Verdict;
  /// The findings of the function at fault, from its first error on.
  std::vector<reports::Finding> Findings;
  /// MIR on each side of the guilty pass, where there is any.
  std::string Before;
  std::string After;

  /// A lit test; empty if the error could not be shown again.
  std::string Test;
  bool TestIsMir = true;
  /// In Markdown, about that test.
  std::string BugReport;

  llvm::StringRef testName() const {
    return TestIsMir ? "reduced.mir" : "reduced.ll";
  }
  /// The verdict, and then the findings.
  std::string explanation() const;
  /// Each file's name and text, which is empty if there is to be no such file.
  std::vector<std::pair<llvm::StringRef, std::string>> files() const;
};

} // namespace regproof::triage

#endif
