#include "host/MemoryFile.h"
#include "host/Scratch.h"
#include "llvm/Support/Errno.h"
#include <unistd.h>

using namespace llvm;

namespace regproof::host {

MemoryFile::MemoryFile(StringRef Contents)
    : Descriptor(memfd_create("regproof", 0)) {
  if (Descriptor < 0)
    giveUp("cannot make a file in memory: " + sys::StrError());
  replace(Contents);
}

MemoryFile::~MemoryFile() { close(Descriptor); }

std::string MemoryFile::path() const {
  return "/proc/self/fd/" + std::to_string(Descriptor);
}

std::string MemoryFile::contents() const { return contentsOf(path()); }

void MemoryFile::replace(StringRef Contents) const {
  if (ftruncate(Descriptor, 0) ||
      pwrite(Descriptor, Contents.data(), Contents.size(), 0) !=
          ssize_t(Contents.size()))
    giveUp("cannot write a file in memory: " + sys::StrError());
}

} // namespace regproof::host
