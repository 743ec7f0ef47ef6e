#include "host/Crash.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Demangle/Demangle.h"
#include <cstdio>
#include <cstring>
#include <dlfcn.h>
#include <execinfo.h>
#include <map>
#include <unistd.h>

using namespace llvm;

namespace regproof::host {

static CrashRecord *Armed;

void CrashRecord::noteStack() { Depth = backtrace(Frames, std::size(Frames)); }

void CrashRecord::handle(int Signal, siginfo_t *Info, void *) {
  if (Armed->Owner == getpid()) {
    Armed->WasSent = Info->si_code <= 0 && Info->si_pid != getpid();
    Armed->noteStack();
  }
  raise(Signal);
}

void CrashRecord::fail(const char *What, const char *Text, const char *File,
                       unsigned Line) {
  char Own[sizeof Assertion];
  char *To = Armed && Armed->Owner == getpid() ? Armed->Assertion : Own;
  snprintf(To, sizeof Own, "%s `%s' in %s:%u", What, Text ? Text : "",
           File ? basename(File) : "LLVM", Line);
  fprintf(stderr, "%s\n", To);
  abort();
}

void CrashRecord::arm() {
  Armed = this;
  Owner = getpid();
  Assertion[0] = 0;
  // The first call loads the unwinder, which a signal handler must not do.
  backtrace(Frames, 1);
  static char Spare[1 << 16];
  stack_t Stack{.ss_sp = Spare, .ss_size = sizeof Spare};
  sigaltstack(&Stack, nullptr);
  struct sigaction Action{};
  Action.sa_sigaction = handle;
  Action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
  for (int Signal : FaultSignals)
    sigaction(Signal, &Action, nullptr);
}

/// The name of the C++ function at \p Address, without its parameters.
static std::string functionAt(const void *Address) {
  Dl_info Symbol;
  ItaniumPartialDemangler Name;
  if (!dladdr(Address, &Symbol) || !Symbol.dli_sname ||
      Name.partialDemangle(Symbol.dli_sname) || !Name.isFunction())
    return "";
  std::unique_ptr<char, decltype(&free)> Text(
      Name.getFunctionName(nullptr, nullptr), free);
  return Text.get();
}

static bool onlyReports(StringRef Function) {
  return any_of(ArrayRef<StringRef>{"std::", "__", "operator ", "llvm::report_",
                                    "llvm::llvm_unreachable",
                                    "regproof::host::"},
                [&](StringRef Prefix) { return Function.starts_with(Prefix); });
}

std::string CrashRecord::frame() const {
  std::string Innermost;
  std::map<std::string, unsigned> Counts;
  // Each look-up reads all symbols of LLVM, and a fuzzer crashes again and
  // again.
  static std::map<const void *, std::string> Names;
  for (const void *Address : ArrayRef(Frames, Depth)) {
    auto [Entry, IsNew] = Names.try_emplace(Address);
    std::string &Name = Entry->second;
    if (IsNew)
      Name = functionAt(Address);
    if (Name.empty() || onlyReports(Name))
      continue;
    ++Counts[Name];
    if (Innermost.empty())
      Innermost = Name;
  }
  // Endless recursion runs out of stack at any point of its cycle.
  constexpr unsigned Recursive = 8;
  for (const auto &[Name, Count] : Counts)
    if (Count >= Recursive)
      return Name;
  return Innermost;
}

} // namespace regproof::host

// These stand in for the C library's function and, by the linker's --wrap, for
// LLVM's. Those only print, and a report is to quote them.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {

void __assert_fail(const char *Text, const char *File, unsigned Line,
                   const char *) noexcept {
  regproof::host::CrashRecord::fail("failed assertion", Text, File, Line);
}

void __wrap__ZN4llvm25llvm_unreachable_internalEPKcS1_j(const char *Text,
                                                        const char *File,
                                                        unsigned Line) {
  regproof::host::CrashRecord::fail("reached the unreachable", Text, File,
                                    Line);
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
