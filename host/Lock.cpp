#include "host/Lock.h"
#include "llvm/Support/FileSystem.h"
#include <sys/file.h>
#include <thread>

using namespace llvm;

namespace regproof::host {

Expected<FolderLock> FolderLock::take(const std::string &Folder) {
  int File = -1;
  std::error_code EC = sys::fs::create_directories(Folder);
  if (!EC)
    EC = sys::fs::openFileForWrite(Folder + "/lock", File,
                                   sys::fs::CD_OpenAlways);
  if (EC)
    return createFileError(Folder, EC);
  FolderLock Lock(File);
  // A child would not inherit the lock of sys::fs::tryLockFile.
  for (unsigned Tries = 50; flock(File, LOCK_EX | LOCK_NB); --Tries) {
    if (errno != EWOULDBLOCK)
      return createFileError(Folder, errnoAsErrorCode());
    if (!Tries)
      return createStringError("another run is using " + Folder);
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  return Lock;
}

FolderLock::~FolderLock() {
  if (File >= 0)
    std::ignore = sys::fs::closeFile(File);
}

} // namespace regproof::host
