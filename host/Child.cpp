#include "host/Child.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/Process.h"
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace regproof::host {

/// Lines that start with this are from Child to Child: LLVM's fatal error or,
/// with nothing after it, word that the work has returned.
constexpr char Control = '\1';

static void sendFatalError(void *Lines, const char *Reason, bool) {
  auto &OS = *static_cast<raw_ostream *>(Lines);
  OS << '\n'
     << Control << "LLVM ERROR: " << StringRef(Reason).split('\n').first
     << '\n';
  OS.flush();
  _exit(1);
}

[[noreturn]] static void runChild(function_ref<void(raw_ostream &)> Work,
                                  int Pipe, pid_t Parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != Parent)
    _exit(1);
  sys::Process::PreventCoreFiles();
  raw_fd_ostream Lines(Pipe, /*shouldClose=*/false);
  remove_fatal_error_handler();
  install_fatal_error_handler(sendFatalError, &Lines);
  Work(Lines);
  Lines << Control << '\n';
  Lines.flush();
  outs().flush();
  // Destructors and exit handlers are the parent's.
  _exit(0);
}

Child::Child(function_ref<void(raw_ostream &)> Work) {
  // Or the child would write what is buffered a second time.
  outs().flush();
  pid_t Parent = getpid();
  int Ends[2];
  if (pipe2(Ends, O_CLOEXEC) != 0)
    report_fatal_error("cannot make a pipe: " + Twine(sys::StrError()), false);
  Pid = fork();
  if (Pid < 0)
    report_fatal_error("cannot fork: " + Twine(sys::StrError()), false);
  if (Pid == 0)
    runChild(Work, Ends[1], Parent);
  close(Ends[1]);
  Pipe = Ends[0];
  fcntl(Pipe, F_SETFL, O_NONBLOCK);
}

void Child::awaitAny(ArrayRef<const Child *> Children,
                     std::chrono::milliseconds Limit) {
  SmallVector<pollfd> Pipes;
  for (const Child *C : Children)
    Pipes.push_back({C->Pipe, POLLIN, 0});
  poll(Pipes.data(), Pipes.size(), Limit.count());
}

bool Child::drain(function_ref<void(StringRef)> OnLine) {
  char Buffer[65536];
  ssize_t Size = 0;
  while ((Size = sys::RetryAfterSignal(-1, read, Pipe, &Buffer[0],
                                       sizeof Buffer)) > 0) {
    StringRef Rest(Buffer, Size);
    for (size_t End; (End = Rest.find('\n')) != StringRef::npos;
         Rest = Rest.drop_front(End + 1), Unread.clear()) {
      StringRef Line = Unread.append(Rest.take_front(End));
      if (Line.consume_front(StringRef(&Control, 1))) {
        Death = Line;
        Returned = Line.empty();
      } else if (!Line.empty()) {
        OnLine(Line);
      }
    }
    Unread += Rest;
  }
  if (Size == 0)
    reap();
  return Pid;
}

void Child::wait() {
  while (drain([](StringRef) {}))
    awaitAny(this, std::chrono::seconds(1));
}

void Child::kill() {
  if (!Pid)
    return;
  ::kill(Pid, SIGKILL);
  reap();
}

void Child::reap() {
  int Status = 0;
  sys::RetryAfterSignal(-1, waitpid, std::exchange(Pid, 0), &Status, 0);
  close(std::exchange(Pipe, -1));
  if (Returned || !Death.empty())
    return;
  Signal = WIFSIGNALED(Status) ? WTERMSIG(Status) : 0;
  Death =
      Signal ? strsignal(Signal) : "exit status " + itostr(WEXITSTATUS(Status));
}

std::string runProgram(ArrayRef<std::string> Words, const std::string &Log) {
  Child Program([&](raw_ostream &) {
    std::vector<char *> Arguments;
    for (const std::string &Word : Words)
      Arguments.push_back(const_cast<char *>(Word.c_str()));
    Arguments.push_back(nullptr);
    int Output = open(Log.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0644);
    dup2(Output, STDOUT_FILENO);
    dup2(Output, STDERR_FILENO);
    execvp(Arguments[0], Arguments.data());
    errs() << sys::StrError() << '\n';
    _exit(127);
  });
  Program.wait();
  return Program.death() == "exit status 0" ? "" : Program.death();
}

} // namespace regproof::host
