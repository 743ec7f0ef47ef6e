// Keeps two runs out of one folder.

#ifndef REGPROOF_HOST_LOCK_H
#define REGPROOF_HOST_LOCK_H

#include "llvm/Support/Error.h"

namespace regproof::host {

/// Held until this and every child forked meanwhile is gone.
class FolderLock {
public:
  /// Makes \p Folder if need be. Waits a few seconds for a run that is ending.
  static llvm::Expected<FolderLock> take(const std::string &Folder);
  FolderLock(FolderLock &&Other) noexcept
      : File(std::exchange(Other.File, -1)) {}
  ~FolderLock();

private:
  explicit FolderLock(int File) : File(File) {}
  int File;
};

} // namespace regproof::host

#endif
