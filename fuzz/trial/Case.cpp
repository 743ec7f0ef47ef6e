#include "fuzz/trial/Case.h"

using namespace llvm;

namespace regproof::fuzz {

ArrayRef<StringLiteral> aimNames() {
  static constexpr StringLiteral Names[] = {"coalesce", "lower",  "edits",
                                            "allocate", "late",   "passes",
                                            "ir",       "midway", "exotic"};
  return Names;
}

Recipe recipeIn(StringRef File) {
  std::vector<harness::Command> Commands = harness::llcCommands(File);
  return Commands.empty() ? Recipe() : harness::recipeOf(Commands.front());
}

} // namespace regproof::fuzz
