// A reduced fault as an issue for LLVM's tracker, in the words of LLVM.

#ifndef REGPROOF_TRIAGE_REDUCE_BUGREPORT_H
#define REGPROOF_TRIAGE_REDUCE_BUGREPORT_H

#include "triage/reduce/Reducer.h"

namespace regproof::triage {

struct WrittenTest {
  const Reduced &Small;
  harness::Recipe How;
  /// As litTest gives it, and the name to save it under.
  std::string Text, Name;
};

/// IR on which the backend makes the same error.
struct ShowingIR {
  harness::Source Code;
  harness::Recipe How;
  std::vector<std::string> Loads;
};

/// In Markdown. It runs llc, to quote what that says.
std::string bugReport(const WrittenTest &Test,
                      const std::optional<ShowingIR> &IR,
                      const harness::CheckOptions &Base,
                      llvm::ArrayRef<std::string> Loads);

} // namespace regproof::triage

#endif
