#include "harness/workers/Programs.h"

namespace regproof::harness {

std::string llvmProgram(llvm::StringRef Name) {
  return REGPROOF_LLVM_TOOLS "/" + Name.str();
}

} // namespace regproof::harness
