// Clears up after children, however they or this process end.

#ifndef REGPROOF_HOST_WORKSPACE_H
#define REGPROOF_HOST_WORKSPACE_H

#include "llvm/ADT/SmallString.h"
#include <optional>
#include <string>

namespace regproof::host {

/// While this lives, TMPDIR is a folder of its own, and a signal that asks the
/// process to end is held back. When it goes it removes the folder, and then
/// lets the signal have its way. So it must outlive the children.
class Workspace {
public:
  Workspace();
  Workspace(const Workspace &) = delete;
  Workspace &operator=(const Workspace &) = delete;
  ~Workspace();

  /// Whether a signal is being held back.
  static bool isInterrupted();
  /// For a process that has just been forked.
  static void leaveSignalsToParent();

private:
  /// Empty if there is no room for one, which a Scratch will report.
  llvm::SmallString<128> Folder;
  std::optional<std::string> OuterFolder;
};

} // namespace regproof::host

#endif
