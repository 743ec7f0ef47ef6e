#include "host/Child.h"
#include "host/Crash.h"
#include "host/Workspace.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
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

constexpr StringLiteral OwnError = "regproof: ", LLVMError = "LLVM ERROR: ";

/// In a child, its end of the pipe.
static int ToParent = -1;
static raw_ostream *LinesToParent;

void giveUp(const Twine &Why) {
  report_fatal_error(OwnError + Why, /*gen_crash_diag=*/false);
}

static void sendFatalError(void *Lines, const char *Reason, bool) {
  StringRef First = StringRef(Reason).split('\n').first;
  auto &OS = *static_cast<raw_ostream *>(Lines);
  OS << '\n'
     << Control << (First.starts_with(OwnError) ? "" : LLVMError.data())
     << First << '\n';
  OS.flush();
  _exit(1);
}

/// LLVM has room for one handler.
static void sendFatalErrors() {
  remove_fatal_error_handler();
  if (LinesToParent)
    install_fatal_error_handler(sendFatalError, LinesToParent);
}

FatalErrorsAbort::FatalErrorsAbort() {
  remove_fatal_error_handler();
  install_fatal_error_handler([](void *, const char *, bool) { abort(); });
}

FatalErrorsAbort::~FatalErrorsAbort() { sendFatalErrors(); }

[[noreturn]] static void runChild(function_ref<void(raw_ostream &)> Work,
                                  int Pipe, pid_t Parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != Parent)
    _exit(1);
  Workspace::leaveSignalsToParent();
  sys::Process::PreventCoreFiles();
  ToParent = Pipe;
  raw_fd_ostream Lines(Pipe, /*shouldClose=*/false);
  LinesToParent = &Lines;
  sendFatalErrors();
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
    giveUp("cannot make a pipe: " + sys::StrError());
  Pid = fork();
  if (Pid < 0)
    giveUp("cannot fork: " + sys::StrError());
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

double Child::lap(bool CountsSleep) {
  using namespace std::chrono_literals;
  auto Now = std::chrono::steady_clock::now();
  std::chrono::duration<double> Passed = Now - LastLap;
  // The kernel counts in ticks of this length.
  if (Passed < 10ms)
    return 0;
  LastLap = Now;
  auto Stat = MemoryBuffer::getFileAsStream("/proc/" + Twine(Pid) + "/stat");
  if (!Stat)
    giveUp("cannot read a worker's time: " + Stat.getError().message());
  // See proc_pid_stat(5). These follow the program's name.
  enum { State = 0, UserTicks = 11, SystemTicks = 12 };
  SmallVector<StringRef, 64> Fields;
  SplitString((*Stat)->getBuffer().rsplit(')').second, Fields);
  uint64_t User = 0, System = 0;
  to_integer(Fields[UserTicks], User);
  to_integer(Fields[SystemTicks], System);
  double Used =
      double(User + System - std::exchange(LastTicks, User + System)) /
      sysconf(_SC_CLK_TCK);
  // After a longer wait this process was stopped, and the child too.
  bool Slept = CountsSleep && Fields[State] == "S" && Passed < 1s;
  return Slept ? std::max(Used, Passed.count()) : Used;
}

bool Child::wasCutOff() const {
  return (Signal && !is_contained(FaultSignals, Signal)) ||
         StringRef(Death).starts_with(OwnError) ||
         StringRef(Death).contains("IO failure on output stream");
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

static void redirect(const std::string &Path, int Flags, int Stream) {
  int File = open(Path.c_str(), Flags | O_CLOEXEC, 0644);
  if (File < 0)
    giveUp("cannot open " + Path + ": " + sys::StrError());
  dup2(File, Stream);
}

void muteStandardError() { redirect("/dev/null", O_WRONLY, STDERR_FILENO); }

std::string runProgram(ArrayRef<std::string> Words, const std::string &Log,
                       const ProgramOptions &Options) {
  Child Program([&](raw_ostream &) {
    std::vector<char *> Arguments;
    for (const std::string &Word : Words)
      Arguments.push_back(const_cast<char *>(Word.c_str()));
    Arguments.push_back(nullptr);
    constexpr int Anew = O_WRONLY | O_CREAT | O_TRUNC;
    redirect(Log, Anew, STDERR_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    if (!Options.Output.empty())
      redirect(Options.Output, Anew, STDOUT_FILENO);
    if (!Options.Input.empty())
      redirect(Options.Input, O_RDONLY, STDIN_FILENO);
    // The pipe then closes when the program ends, and not when it starts.
    fcntl(ToParent, F_SETFD, 0);
    execvp(Arguments[0], Arguments.data());
    errs() << sys::StrError() << '\n';
    _exit(127);
  });
  for (double Spent = 0; Program.drain([](StringRef) {});) {
    Spent += Program.lap(/*CountsSleep=*/true);
    if (Options.Seconds && Spent > Options.Seconds)
      return "timed out";
    Child::awaitAny(&Program, std::chrono::milliseconds(100));
  }
  return Program.death() == "exit status 0" ? "" : Program.death();
}

} // namespace regproof::host
