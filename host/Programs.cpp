#include "host/Programs.h"

namespace regproof::host {

std::string llvmProgram(llvm::StringRef Name) {
  return REGPROOF_LLVM_TOOLS "/" + Name.str();
}

} // namespace regproof::host
