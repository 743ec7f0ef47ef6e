// A forked copy of this process that runs one function and writes lines back.
// Forking, unlike running a program, hands the child a module already parsed.

#ifndef REGPROOF_HOST_CHILD_H
#define REGPROOF_HOST_CHILD_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/raw_ostream.h"
#include <chrono>
#include <memory>
#include <sys/mman.h>

namespace regproof::host {

class Child {
public:
  /// Runs \p Work in the child, which then exits. It dies with its parent.
  explicit Child(llvm::function_ref<void(llvm::raw_ostream &Lines)> Work);
  Child(const Child &) = delete;
  Child &operator=(const Child &) = delete;
  ~Child() { kill(); }

  /// Waits until one of \p Children has written or ended, for at most \p Limit.
  static void awaitAny(llvm::ArrayRef<const Child *> Children,
                       std::chrono::milliseconds Limit);

  /// Passes on each whole line that has arrived, without waiting.
  /// \returns whether the child still runs.
  bool drain(llvm::function_ref<void(llvm::StringRef)> OnLine);

  /// Until it ends, dropping what it writes.
  void wait();
  void kill();

  /// The seconds of CPU time that it has used since the last call, so that a
  /// busy machine makes no child late. \p CountsSleep adds the time that it has
  /// slept, for work that has nothing to wait for.
  double lap(bool CountsSleep);

  /// Until it has ended.
  int pid() const { return Pid; }

  /// Once it has ended: how it died, or empty if Work returned.
  const std::string &death() const { return Death; }
  /// Once it has ended: the signal that ended it, or 0.
  int signal() const { return Signal; }
  /// Once it has ended: whether the cause lay outside the code that it ran, as
  /// a kill or a full disk does.
  bool wasCutOff() const;

private:
  void reap();

  int Pid = 0;
  int Pipe = -1;
  std::string Unread;
  bool Returned = false;
  std::string Death;
  int Signal = 0;
  std::chrono::steady_clock::time_point LastLap =
      std::chrono::steady_clock::now();
  uint64_t LastTicks = 0;
};

/// Ends this process because the machine denies it something. A Child that
/// does so was cut off.
[[noreturn]] void giveUp(const llvm::Twine &Why);

/// For a child whose failures are expected, and are reported in another way.
void muteStandardError();

/// While one lives, LLVM's fatal errors abort, and can so be recovered from.
struct FatalErrorsAbort {
  FatalErrorsAbort();
  ~FatalErrorsAbort();
};

struct ProgramOptions {
  /// The files of its standard input and output, if it is to have its own.
  std::string Input, Output;
  /// Of CPU time or sleep; 0 for no limit.
  double Seconds = 0;
};

/// Runs the program \p Words in a Child, so that it dies with this process,
/// with its messages in the file \p Log. \returns how it died, or else nothing.
std::string runProgram(llvm::ArrayRef<std::string> Words,
                       const std::string &Log,
                       const ProgramOptions &Options = {});

/// A value that stays shared with the children forked after it.
template <typename T> std::shared_ptr<T> makeShared() {
  void *Memory = mmap(nullptr, sizeof(T), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (Memory == MAP_FAILED)
    llvm::report_bad_alloc_error("cannot map shared memory");
  return {new (Memory) T(), [](T *Value) { munmap(Value, sizeof(T)); }};
}

} // namespace regproof::host

#endif
