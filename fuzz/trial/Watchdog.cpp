#include "fuzz/trial/Watchdog.h"
#include "host/Child.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SHA1.h"
#include <climits>
#include <csignal>
#include <fcntl.h>
#include <unistd.h>

using namespace llvm;

namespace regproof::fuzz {

static std::string LastCase, Artifacts;

/// Allocates nothing.
static void saveAndExit(int) {
  constexpr int AsLibFuzzer = 70;
  SmallString<40> Hash;
  toHex(SHA1::hash(arrayRefFromStringRef(LastCase)), /*LowerCase=*/true, Hash);
  SmallString<PATH_MAX> Path{Artifacts, "/timeout-", Hash};
  int File = open(Path.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0666);
  std::ignore = write(File, LastCase.data(), LastCase.size());
  _exit(AsLibFuzzer);
}

/// libFuzzer has SIGALRM, and the recovery from hangs SIGVTALRM.
static timer_t createTimer() {
  signal(SIGRTMIN, saveAndExit);
  sigevent Event{};
  Event.sigev_notify = SIGEV_SIGNAL;
  Event.sigev_signo = SIGRTMIN;
  timer_t Timer{};
  if (timer_create(CLOCK_MONOTONIC, &Event, &Timer))
    host::giveUp("cannot create a timer");
  return Timer;
}

void expectProgress(StringRef Case, StringRef Folder, unsigned Seconds) {
  static timer_t Timer = createTimer();
  itimerspec Once{.it_value = {.tv_sec = Seconds}};
  timer_settime(Timer, 0, &Once, nullptr);
  LastCase = Case;
  Artifacts = Folder;
}

} // namespace regproof::fuzz
