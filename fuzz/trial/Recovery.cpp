#include "fuzz/trial/Recovery.h"
#include "host/Child.h"
#include "host/Crash.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include <sys/time.h>

using namespace llvm;

namespace regproof::fuzz {

static host::CrashRecord LastCrash;
static void (*Recover)(int);

static void recordAndRecover(int Signal) {
  LastCrash.noteStack();
  Recover(Signal);
}

constexpr int MicrosecondsPerTick = 25'000, TicksPerHang = 8;
/// Negative while nothing is watched.
static thread_local volatile sig_atomic_t Ticks = -1;

void watchForHang(bool Watches) { Ticks = Watches ? 0 : -1; }

static void tick(int) {
  if (Ticks < 0)
    return;
  Ticks = Ticks + 1;
  if (Ticks == TicksPerHang)
    Recover(SIGABRT);
}

/// LLVM's handler records no stack, and needs one of its own to survive endless
/// recursion.
static bool arm() {
  static char Spare[1 << 16];
  stack_t Stack{.ss_sp = Spare, .ss_size = sizeof Spare};
  sigaltstack(&Stack, nullptr);
  // The first call loads the unwinder, which a signal handler must not do.
  LastCrash.noteStack();
  CrashRecoveryContext::Enable();
  for (int Signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP}) {
    struct sigaction Action{};
    sigaction(Signal, nullptr, &Action);
    Recover = std::exchange(Action.sa_handler, recordAndRecover);
    Action.sa_flags |= SA_ONSTACK;
    sigaction(Signal, &Action, nullptr);
  }
  struct sigaction Timer{};
  Timer.sa_handler = tick;
  Timer.sa_flags = SA_RESTART | SA_NODEFER;
  sigaction(SIGVTALRM, &Timer, nullptr);
  itimerval Period{{0, MicrosecondsPerTick}, {0, MicrosecondsPerTick}};
  return setitimer(ITIMER_VIRTUAL, &Period, nullptr) == 0;
}

std::optional<Mishap> mishapOf(function_ref<void()> Work) {
  [[maybe_unused]] static const bool IsArmed = arm();
  host::FatalErrorsAbort Meanwhile;
  bool Returned = CrashRecoveryContext().RunSafely(Work);
  bool IsHang = Ticks == TicksPerHang;
  watchForHang(false);
  if (Returned)
    return std::nullopt;
  return Mishap{IsHang, IsHang ? "" : LastCrash.frame()};
}

} // namespace regproof::fuzz
