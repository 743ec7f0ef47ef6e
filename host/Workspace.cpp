#include "host/Workspace.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include <csignal>

using namespace llvm;

namespace regproof::host {

static volatile sig_atomic_t Held;

static void hold(int Signal) { Held = Signal; }

/// Leaves alone a signal that has another handler, or is ignored, as by nohup.
static void replaceHandlers(sighandler_t Old, sighandler_t New) {
  for (int Signal : {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM})
    if (struct sigaction Action{};
        !sigaction(Signal, nullptr, &Action) && Action.sa_handler == Old) {
      Action.sa_handler = New;
      sigaction(Signal, &Action, nullptr);
    }
}

Workspace::Workspace() : OuterFolder(sys::Process::GetEnv("TMPDIR")) {
  replaceHandlers(SIG_DFL, hold);
  if (sys::fs::createUniqueDirectory("regproof", Folder))
    Folder.clear();
  else
    setenv("TMPDIR", Folder.c_str(), /*replace=*/true);
}

Workspace::~Workspace() {
  if (!Folder.empty()) {
    // Under another name it is out of reach of grandchildren that still die.
    std::string Doomed = (Folder + ".old").str();
    std::ignore = sys::fs::rename(Folder, Doomed);
    std::ignore = sys::fs::remove_directories(Doomed);
    if (OuterFolder)
      setenv("TMPDIR", OuterFolder->c_str(), /*replace=*/true);
    else
      unsetenv("TMPDIR");
  }
  replaceHandlers(hold, SIG_DFL);
  if (Held)
    raise(Held);
}

bool Workspace::isInterrupted() { return Held; }

void Workspace::leaveSignalsToParent() {
  replaceHandlers(hold, SIG_DFL);
  Held = 0;
}

} // namespace regproof::host
