#include "host/Shell.h"
#include "host/Child.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include <cmath>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using Clock = std::chrono::steady_clock;

namespace regproof::host {

static void killOwnGroup(int) { kill(0, SIGKILL); }

/// Leads the command's process group, and so can end it when told to, or when
/// its parent dies. Writes the wait status to \p Lines.
static void keep(const std::string &Command, const std::string &Argument,
                 int Output, raw_ostream &Lines) {
  if (setsid() < 0)
    giveUp("cannot start a session: " + sys::StrError());
  signal(SIGUSR1, killOwnGroup);
  prctl(PR_SET_PDEATHSIG, SIGUSR1);
  Lines << getpid() << '\n';
  Lines.flush();
  pid_t Shell = fork();
  if (Shell < 0)
    giveUp("cannot fork: " + sys::StrError());
  if (Shell == 0) {
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(Output, STDOUT_FILENO);
    dup2(Output, STDERR_FILENO);
    execl("/bin/sh", "sh", "-c", Command.c_str(), "sh", Argument.c_str(),
          nullptr);
    _exit(127);
  }
  int Status = 0;
  sys::RetryAfterSignal(-1, waitpid, Shell, &Status, 0);
  Lines << Status << '\n';
  Lines.flush();
  killOwnGroup(0);
}

/// A command that hangs may print without end, so this reads only so much.
/// \returns whether there may be more at once.
static bool readTail(int Pipe, std::string &Tail) {
  constexpr size_t Kept = 2048;
  std::string Buffer(1 << 16, 0);
  ssize_t Size = read(Pipe, Buffer.data(), Buffer.size());
  if (Size > 0)
    Tail = StringRef(Tail.append(Buffer, 0, Size)).take_back(Kept).str();
  return Size > 0;
}

ShellResult runShell(const std::string &Command, const std::string &Argument,
                     double Seconds) {
  int Ends[2];
  if (pipe2(Ends, O_CLOEXEC) != 0)
    giveUp("cannot make a pipe: " + sys::StrError());
  fcntl(Ends[0], F_SETFL, O_NONBLOCK);
  Clock::time_point Start = Clock::now();
  Child Keeper(
      [&](raw_ostream &Lines) { keep(Command, Argument, Ends[1], Lines); });
  close(Ends[1]);

  ShellResult Result;
  // The keeper's process group, and then the shell's wait status.
  SmallVector<int, 2> Told;
  bool IsLate = false;
  while (Keeper.drain(
      [&](StringRef Line) { to_integer(Line, Told.emplace_back()); })) {
    Result.Seconds =
        std::chrono::duration<double>(Clock::now() - Start).count();
    if (Result.Seconds > Seconds && Told.size() == 1) {
      IsLate = true;
      kill(-Told.front(), SIGKILL);
    }
    if (!readTail(Ends[0], Result.Output))
      Child::awaitAny(&Keeper, std::chrono::milliseconds(2));
  }
  readTail(Ends[0], Result.Output);
  close(Ends[0]);

  if (Told.empty())
    giveUp("cannot run the shell: " + Keeper.death());
  if (IsLate)
    Result.Failure = "no end in " + itostr(std::ceil(Seconds)) + " s";
  else if (Told.size() == 1)
    Result.Failure = Keeper.death();
  else if (int Status = Told.back())
    Result.Failure = WIFSIGNALED(Status)
                         ? strsignal(WTERMSIG(Status))
                         : "exit status " + itostr(WEXITSTATUS(Status));
  return Result;
}

} // namespace regproof::host
