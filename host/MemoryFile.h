// A file that is in no folder, so that it needs no TMPDIR and is never left
// behind.

#ifndef REGPROOF_HOST_MEMORYFILE_H
#define REGPROOF_HOST_MEMORYFILE_H

#include "llvm/Support/Error.h"
#include <string>

namespace regproof::host {

class MemoryFile {
public:
  /// If there can be none, it is the first write that fails.
  MemoryFile();
  MemoryFile(const MemoryFile &) = delete;
  MemoryFile &operator=(const MemoryFile &) = delete;
  ~MemoryFile();

  int descriptor() const { return Descriptor; }
  /// By which this process, and the programs that it starts, can open it.
  std::string path() const;
  std::string contents() const;
  llvm::Error replace(llvm::StringRef Contents) const;

private:
  int Descriptor;
};

} // namespace regproof::host

#endif
