#include "fuzz/trial/Case.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace regproof::fuzz {

ArrayRef<StringLiteral> aimNames() {
  static constexpr StringLiteral Names[] = {"coalesce", "lower", "edits",
                                            "allocate", "late"};
  return Names;
}

std::vector<std::string> Recipe::arguments() const {
  std::vector<std::string> Words = Options;
  if (!Passes.empty())
    Words.push_back("-run-pass=" + join(Passes, ","));
  return Words;
}

} // namespace regproof::fuzz
