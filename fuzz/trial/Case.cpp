#include "fuzz/trial/Case.h"

using namespace llvm;

namespace regproof::fuzz {

ArrayRef<StringLiteral> aimNames() {
  static constexpr StringLiteral Names[] = {"coalesce", "lower", "edits",
                                            "allocate", "late",  "passes",
                                            "ir",       "exotic"};
  return Names;
}

} // namespace regproof::fuzz
