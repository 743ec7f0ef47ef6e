// Findings as a compiler's diagnostics, and the summary of a run.

#ifndef REGPROOF_REPORTS_TEXT_H
#define REGPROOF_REPORTS_TEXT_H

#include "reports/Report.h"
#include "llvm/Support/raw_ostream.h"

namespace regproof::reports {

/// \p Text with control characters spelled out, so that a name cannot steer a
/// terminal or forge a line.
std::string printable(llvm::StringRef Text);

/// \p Arguments as a POSIX shell would need them.
std::string shellWords(llvm::ArrayRef<std::string> Arguments);

/// "1 error", "2 errors".
std::string counted(uint64_t Count, llvm::StringRef Noun);

/// The share of the changed steps that is proved, or "-" if there is none. It
/// is rounded down, so only all of them make 100%.
std::string provedRate(const Tally &T);

/// "3 of 4 functions proved from end to end (75.00%); ...".
std::string describeEndToEnd(const Totals &Sum);

/// "x86-64 greedy: 99.50% -> 99.10% proved".
std::string describe(const RateChange &C);

/// The last line of the summary.
std::string headline(const Report &R);

/// \p F as printFinding prints it, without colour.
std::string diagnostic(const Finding &F);

void printFinding(const Finding &F, llvm::raw_ostream &OS);
void printProblem(const Problem &P, llvm::raw_ostream &OS);
void printRemark(const Problem &P, llvm::raw_ostream &OS);
/// Of a long table it shows only the passes with something open, unless
/// \p Verbose.
void printSummary(const Report &R, llvm::raw_ostream &OS, bool Verbose = false);

/// Every problem and finding, then the summary.
void writeText(const Report &R, llvm::raw_ostream &OS);

} // namespace regproof::reports

#endif
