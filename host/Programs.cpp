#include "host/Programs.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Program.h"

namespace regproof::host {

std::string llvmProgram(llvm::StringRef Name) {
  return REGPROOF_LLVM_TOOLS "/" + Name.str();
}

std::string companionProgram(llvm::StringRef Name) {
  if (!llvm::sys::fs::can_execute(llvmProgram(Name)))
    for (unsigned Major : {LLVM_VERSION_MAJOR, 22})
      if (auto Path = llvm::sys::findProgramByName(
              (Name + "-" + llvm::Twine(Major)).str()))
        return *Path;
  return llvmProgram(Name);
}

} // namespace regproof::host
