// A file that is in no folder, so that it needs no TMPDIR and is never left
// behind.

#ifndef REGPROOF_HOST_MEMORYFILE_H
#define REGPROOF_HOST_MEMORYFILE_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace regproof::host {

class MemoryFile {
public:
  explicit MemoryFile(llvm::StringRef Contents = "");
  MemoryFile(const MemoryFile &) = delete;
  MemoryFile &operator=(const MemoryFile &) = delete;
  ~MemoryFile();

  int descriptor() const { return Descriptor; }
  /// By which this process, and the programs that it starts, can open it.
  std::string path() const;
  std::string contents() const;
  void replace(llvm::StringRef Contents) const;

private:
  int Descriptor;
};

} // namespace regproof::host

#endif
