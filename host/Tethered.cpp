#include "host/Tethered.h"
#include "host/Child.h"
#include "host/Workspace.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Program.h"
#include <csignal>
#include <sys/prctl.h>
#include <unistd.h>

using namespace llvm;

namespace regproof::host {

static void endGroup(int) {
  signal(SIGTERM, SIG_IGN);
  kill(0, SIGTERM);
}

/// Leads the program's process group, and passes SIGTERM on to all of it.
/// Writes its own id, and then the exit status or why there is none.
static void keep(StringRef Program, ArrayRef<std::string> Words,
                 StringRef Output, raw_ostream &Lines) {
  setpgid(0, 0);
  signal(SIGTERM, endGroup);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  // An empty name is /dev/null.
  std::optional<StringRef> Streams[3] = {""};
  if (!Output.empty())
    Streams[STDOUT_FILENO] = Output;
  std::string Why;
  sys::ProcessInfo Started = sys::ExecuteNoWait(
      Program, to_vector_of<StringRef>(Words), std::nullopt, Streams, 0, &Why);
  (Lines << getpid() << '\n').flush();
  int Status =
      Started.Pid ? sys::Wait(Started, std::nullopt, &Why).ReturnCode : -1;
  Lines << (Status < 0 ? Why : itostr(Status)) << '\n';
}

Expected<int> runTethered(ArrayRef<std::string> Words,
                          const std::string &Output) {
  ErrorOr<std::string> Program = sys::findProgramByName(Words.front());
  if (!Program)
    return createFileError(Words.front(), Program.getError());
  Child Keeper(
      [&](raw_ostream &Lines) { keep(*Program, Words, Output, Lines); });
  int Pid = 0;
  std::string Ending;
  while (Keeper.drain([&](StringRef Line) {
    if (Pid)
      Ending = Line;
    else
      to_integer(Line, Pid);
  })) {
    if (Pid && Workspace::isInterrupted())
      kill(Pid, SIGTERM);
    Child::awaitAny(&Keeper, std::chrono::milliseconds(100));
  }
  if (int Status = 0; !Workspace::isInterrupted() && to_integer(Ending, Status))
    return Status;
  return createStringError(
      Words.front() + " did not run to its end: " + Ending + Keeper.death());
}

Error runToSuccess(ArrayRef<std::string> Words, const std::string &Output) {
  Expected<int> Status = runTethered(Words, Output);
  if (!Status)
    return Status.takeError();
  return *Status
             ? createStringError(Words.front() + " failed with exit status " +
                                 Twine(*Status))
             : Error::success();
}

} // namespace regproof::host
