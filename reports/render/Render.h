// The forms of a report that other programs show. In each, names and MIR stay
// text, whatever bytes they hold.

#ifndef REGPROOF_REPORTS_RENDER_RENDER_H
#define REGPROOF_REPORTS_RENDER_RENDER_H

#include "reports/Report.h"
#include "llvm/Support/raw_ostream.h"

namespace regproof::reports {

/// SARIF 2.1.0.
void writeSarif(const Report &R, llvm::raw_ostream &OS);

/// One test case for each target and pass, each error and each problem.
void writeJUnit(const Report &R, llvm::raw_ostream &OS);

/// One page that needs no other file.
void writeHtml(const Report &R, llvm::raw_ostream &OS);

} // namespace regproof::reports

#endif
