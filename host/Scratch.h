// A temporary folder that goes when this does.

#ifndef REGPROOF_HOST_SCRATCH_H
#define REGPROOF_HOST_SCRATCH_H

#include "host/Child.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

namespace regproof::host {

/// For use in a worker, which gives up if there is no room for one.
class Scratch {
public:
  Scratch() {
    if (std::error_code EC =
            llvm::sys::fs::createUniqueDirectory("regproof", Path))
      giveUp("cannot make a temporary folder: " + EC.message());
  }
  Scratch(const Scratch &) = delete;
  Scratch &operator=(const Scratch &) = delete;
  ~Scratch() { (void)llvm::sys::fs::remove_directories(Path); }

  /// Fails if TMPDIR is missing or full, for work that can go on without it.
  static llvm::Error checkRoom();

  llvm::StringRef path() const { return Path; }
  std::string operator/(const llvm::Twine &Name) const {
    return (Path + "/" + Name).str();
  }

private:
  llvm::SmallString<128> Path;
};

/// Empty if the file cannot be read.
inline std::string contentsOf(const llvm::Twine &Path) {
  auto File = llvm::MemoryBuffer::getFile(Path);
  return File ? (*File)->getBuffer().str() : "";
}

} // namespace regproof::host

#endif
