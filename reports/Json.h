// The JSON form of a report, which docs/reports.md describes. Users store it,
// so a member may be added but never renamed or given another meaning.

#ifndef REGPROOF_REPORTS_JSON_H
#define REGPROOF_REPORTS_JSON_H

#include "reports/Report.h"
#include "llvm/Support/JSON.h"

namespace regproof::reports {

constexpr int JsonSchema = 1;

/// Indexed by Fate.
constexpr llvm::StringLiteral FateNames[] = {"unknown", "absent", "skipped",
                                             "done"};

llvm::json::Value toJSON(const Drawing::LinePair &L);
llvm::json::Value toJSON(const Drawing &D);
llvm::json::Value toJSON(const Finding &F);
llvm::json::Value toJSON(const Totals &T);
llvm::json::Value toJSON(const Problem &P);
llvm::json::Value toJSON(const Report &R);

bool fromJSON(const llvm::json::Value &V, Drawing &D, llvm::json::Path P);
bool fromJSON(const llvm::json::Value &V, Finding &F, llvm::json::Path P);
bool fromJSON(const llvm::json::Value &V, Totals &T, llvm::json::Path P);
bool fromJSON(const llvm::json::Value &V, Problem &Out, llvm::json::Path P);
bool fromJSON(const llvm::json::Value &V, Report &R, llvm::json::Path P);

/// \p Bytes as a JSON string. Paths and names need not be UTF-8; JSON must.
llvm::json::Value jsonText(llvm::StringRef Bytes);

/// LLVM's parser recurses once for each level, so it must not see such \p Text.
bool isNestedTooDeeply(llvm::StringRef Text);

llvm::Expected<Report> parseJson(llvm::StringRef Text);
void writeJson(const Report &R, llvm::raw_ostream &OS);

} // namespace regproof::reports

#endif
