#include "host/Scratch.h"

using namespace llvm;

namespace regproof::host {

Error Scratch::checkRoom() {
  constexpr unsigned Bytes = 64 << 10;
  Child Trial([](raw_ostream &) {
    Scratch Folder;
    std::error_code EC;
    raw_fd_ostream OS(Folder / "trial", EC);
    if (!EC) {
      OS.write_zeros(Bytes).flush();
      EC = OS.error();
    }
    if (EC)
      giveUp("cannot write a temporary file: " + EC.message());
  });
  Trial.wait();
  return Trial.death().empty() ? Error::success()
                               : createStringError(Trial.death());
}

} // namespace regproof::host
