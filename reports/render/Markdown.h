// Markdown, in which users' text only ever stands as code.

#ifndef REGPROOF_REPORTS_RENDER_MARKDOWN_H
#define REGPROOF_REPORTS_RENDER_MARKDOWN_H

#include "reports/Report.h"
#include "llvm/Support/raw_ostream.h"

namespace regproof::reports {

/// \p Text as inline code. Not for a table's cell, which `|` would end.
std::string codeSpan(llvm::StringRef Text);

/// \p Text in a fence that it cannot close, and then a blank line.
std::string codeBlock(llvm::StringRef Text, llvm::StringRef Language = "text");

/// A summary that is short enough for a job's page.
void writeMarkdown(const Report &R, llvm::raw_ostream &OS);

} // namespace regproof::reports

#endif
