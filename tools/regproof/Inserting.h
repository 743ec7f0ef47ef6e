// --insert-after, for each command that takes it.

#ifndef REGPROOF_TOOLS_REGPROOF_INSERTING_H
#define REGPROOF_TOOLS_REGPROOF_INSERTING_H

#include "harness/pipeline/Insertion.h"
#include "tools/regproof/Options.h"

namespace regproof::tool {

/// It hides the global option of that name, which the command then sets for
/// just those runs that are to have it.
class InsertAfterOption {
public:
  explicit InsertAfterOption(ToolCommand &Command)
      : After("insert-after", llvm::cl::value_desc("pass"),
              llvm::cl::desc("Put the loaded passes, or those of -run-pass, "
                             "into the pipeline after this pass"),
              llvm::cl::sub(Command), llvm::cl::cat(category())) {}

  bool isGiven() const { return After.getNumOccurrences(); }

  /// If the option is given, it takes the passes out of \p RunPasses.
  llvm::Expected<harness::Insertion>
  take(std::vector<std::string> &RunPasses) const {
    if (!isGiven())
      return harness::Insertion();
    return harness::Insertion::of(After, std::exchange(RunPasses, {}));
  }

private:
  llvm::cl::opt<std::string> After;
};

} // namespace regproof::tool

#endif
