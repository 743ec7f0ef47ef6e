#include "host/MemoryFile.h"
#include "host/Scratch.h"
#include "llvm/Support/Errno.h"
#include <unistd.h>

using namespace llvm;

namespace regproof::host {

MemoryFile::MemoryFile() : Descriptor(memfd_create("regproof", 0)) {}

MemoryFile::~MemoryFile() { close(Descriptor); }

std::string MemoryFile::path() const {
  return "/proc/self/fd/" + std::to_string(Descriptor);
}

std::string MemoryFile::contents() const { return contentsOf(path()); }

Error MemoryFile::replace(StringRef Contents) const {
  if (ftruncate(Descriptor, 0) ||
      pwrite(Descriptor, Contents.data(), Contents.size(), 0) !=
          ssize_t(Contents.size()))
    return createStringError("cannot write a file in memory: " +
                             sys::StrError());
  return Error::success();
}

} // namespace regproof::host
