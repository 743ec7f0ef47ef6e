// Where a child crashed.

#ifndef REGPROOF_HOST_CRASH_H
#define REGPROOF_HOST_CRASH_H

#include <csignal>
#include <string>

namespace regproof::host {

/// The signals that a process brings on itself.
constexpr int FaultSignals[] = {SIGSEGV, SIGBUS,  SIGILL, SIGFPE,
                                SIGABRT, SIGTRAP, SIGSYS};

/// Lives in shared memory. The child only stores addresses; its parent has the
/// same code at the same places, and a heap that is whole.
class CrashRecord {
public:
  /// In the child: has a crash of this process recorded here.
  void arm();
  /// For a handler of one's own: records the stack as it is now.
  void noteStack();

  /// The innermost function that has a symbol, outside the C and C++ runtimes
  /// and LLVM's error reporting; empty if there is none.
  std::string frame() const;
  /// The assertion that failed, if one did.
  std::string assertion() const { return Assertion; }
  /// Records that in the armed record, prints it, and aborts.
  [[noreturn]] static void fail(const char *What, const char *Text,
                                const char *File, unsigned Line);
  /// Whether another process sent the signal.
  bool wasSent() const { return WasSent; }

private:
  static void handle(int Signal, siginfo_t *Info, void *);

  int Owner = 0;
  void *Frames[64] = {};
  int Depth = 0;
  bool WasSent = false;
  char Assertion[400] = {};
};

} // namespace regproof::host

#endif
