#include "reports/Finding.h"

using namespace llvm;

namespace regproof::reports {

ArrayRef<StringLiteral> kindNames() {
  static constexpr StringLiteral Names[] = {
      "miscompile",     "kill-flag", "dead-flag", "live-in",
      "undefined-read", "interval",  "live-regs", "verifier",
      "crash",          "hang",      "unproved"};
  return Names;
}

ArrayRef<StringLiteral> severityNames() {
  static constexpr StringLiteral Names[] = {"error", "warning", "note"};
  return Names;
}

} // namespace regproof::reports
