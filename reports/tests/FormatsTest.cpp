#include "reports/Json.h"
#include "reports/render/Markdown.h"
#include <gtest/gtest.h>

using namespace llvm;

namespace regproof::reports {
namespace {

/// Every member of schema 1. Users have such files, so this text never changes.
constexpr StringLiteral Schema1 = R"({
  "schema": 1, "functions": 3, "liveness_only": ["cse"],
  "proofs": {"greedy": {"proved": 1, "refuted": 1, "unknown": 1}},
  "targets": {"arm": {"functions": 3, "liveness_only": ["cse"],
    "proofs": {"greedy": {"proved": 1, "refuted": 1, "unknown": 1}}}},
  "executions": 7, "invalid": 1, "traits": {"call": 2}, "transformations": {"joins": 4},
  "inputs": ["a.mir"], "shards": [{"index": 1, "count": 2}],
  "problems": [{"file": "b.ll", "line": 2, "message": "m"}],
  "findings": [{"kind": "miscompile", "severity": "error", "rule": "r", "pass": "greedy",
    "message": "m", "file": "a.mir", "line": 4, "function": "f", "target": "arm",
    "fingerprint": "0123456789abcdef", "replay": ["check", "a.mir"], "reproducer": "r.mir",
    "confirmed": true, "verifier_agrees": true, "known": "why", "path": ["%bb.0"],
    "at": {"block": "%bb.0", "text": "RET", "mark_begin": 0, "mark_end": 3, "position": 1},
    "notes": [{"message": "n", "before": true,
      "at": {"block": "%bb.0", "text": "RET", "mark_begin": 0, "mark_end": 0}}],
    "drawing": {"function": "f", "pass": "greedy", "before": [[0, "bb.0:"]],
      "after": [[1, "RET"]], "blocks": [{"name": "%bb.0", "successors": ["%bb.0"]}],
      "tracks": [{"name": "%0", "live": {"oracle": [[0, 7]]}}]}}],
  "drawings": [{"function": "f", "pass": "input", "before": [], "after": [], "blocks": [],
    "tracks": []}],
  "fixed": [{"fingerprint": "fedcba9876543210", "description": "d"}],
  "rate_changes": [{"target": "arm", "pass": "greedy", "fell": true,
    "before": {"proved": 3, "refuted": 0, "unknown": 0},
    "after": {"proved": 1, "refuted": 1, "unknown": 1}}],
  "trend": [{"name": "then", "errors": 2, "new_errors": 1, "targets": {}}]
})";

TEST(Json, OpensSchema1Whole) {
  EXPECT_EQ(toJSON(cantFail(parseJson(Schema1))),
            cantFail(json::parse(Schema1)));
}

TEST(Json, RefusesWhatItCannotOpenWhole) {
  for (StringRef Text : {"", "[]", R"({"schema": 2})", R"({"schema": 1})"})
    EXPECT_TRUE(errorToBool(parseJson(Text).takeError())) << Text.str();
  EXPECT_TRUE(errorToBool(parseJson(Schema1.drop_back(20)).takeError()));
  EXPECT_TRUE(errorToBool(parseJson(std::string(1 << 20, '[')).takeError()));
}

TEST(Markdown, TextCannotLeaveItsCode) {
  EXPECT_EQ(codeSpan("a"), "`a`");
  EXPECT_EQ(codeSpan("`a``\n"), "``` `a``\\0A ```");
  EXPECT_EQ(codeBlock("````\n# a"), "`````text\n````\n# a\n`````\n\n");
}

} // namespace
} // namespace regproof::reports
