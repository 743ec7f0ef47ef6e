#include "execute/run/Confine.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/raw_ostream.h"
#include <csignal>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace llvm;

namespace regproof::execute {

constexpr rlim_t Seconds = 60, Bytes = rlim_t(2) << 30;

#ifdef __x86_64__
constexpr uint32_t Architecture = AUDIT_ARCH_X86_64;
#else
constexpr uint32_t Architecture = AUDIT_ARCH_AARCH64;
#endif

/// What the driver, the dynamic loader and qemu need. A program that is started
/// keeps the filter.
constexpr uint32_t Harmless[] = {
#ifdef __x86_64__
    SYS_arch_prctl,
#endif
    SYS_rt_sigreturn,
    SYS_read,
    SYS_write,
    SYS_mmap,
    SYS_munmap,
    SYS_mprotect,
    SYS_rt_sigprocmask,
    SYS_rt_sigaction,
    SYS_sigaltstack,
    SYS_brk,
    SYS_mremap,
    SYS_madvise,
    SYS_futex,
    SYS_close,
    SYS_pread64,
    SYS_lseek,
    SYS_fstat,
    SYS_newfstatat,
    SYS_readlinkat,
    SYS_getrandom,
    SYS_set_tid_address,
    SYS_uname,
    SYS_gettid,
    SYS_getpid,
    SYS_sysinfo,
    SYS_clock_gettime,
    SYS_sched_getaffinity,
    SYS_execve,
    SYS_exit,
    SYS_exit_group};

static void filterSystemCalls() {
  std::vector<sock_filter> Rules;
  auto Load = [&](uint32_t Offset) {
    Rules.push_back(BPF_STMT(BPF_LD | BPF_W | BPF_ABS, Offset));
  };
  auto Return = [&](uint32_t Verdict) {
    Rules.push_back(BPF_STMT(BPF_RET | BPF_K, Verdict));
  };
  auto Skip = [&](uint16_t Test, uint32_t Value, uint8_t IfSo, uint8_t IfNot) {
    Rules.push_back(
        BPF_JUMP(uint16_t(BPF_JMP | Test | BPF_K), Value, IfSo, IfNot));
  };
  constexpr uint32_t Refuse = SECCOMP_RET_ERRNO | ENOSYS;
  auto AllowIf = [&](uint32_t Call, unsigned Argument, uint32_t Bits,
                     bool AnySet) {
    Skip(BPF_JEQ, Call, 0, 4);
    Load(offsetof(seccomp_data, args) + sizeof(uint64_t) * Argument);
    Skip(BPF_JSET, Bits, !AnySet, AnySet);
    Return(SECCOMP_RET_ALLOW);
    Return(Refuse);
  };
  Load(offsetof(seccomp_data, arch));
  Skip(BPF_JEQ, Architecture, 1, 0);
  Return(Refuse);
  Load(offsetof(seccomp_data, nr));
  for (uint32_t Call : Harmless) {
    Skip(BPF_JEQ, Call, 0, 1);
    Return(SECCOMP_RET_ALLOW);
  }
  AllowIf(SYS_openat, 2, O_ACCMODE | O_CREAT | O_TRUNC, false);
  AllowIf(SYS_clone, 0, CLONE_THREAD, true);
  Return(Refuse);
  sock_fprog Filter{uint16_t(Rules.size()), Rules.data()};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &Filter)) {
    errs() << "cannot filter its system calls: " << sys::StrError();
    _exit(1);
  }
}

void becomeConfined(ArrayRef<std::string> Words, ArrayRef<int> Files) {
  // By way of higher numbers, since one may stand where another is to go.
  SmallVector<int> Copies;
  for (int File : Files)
    Copies.push_back(fcntl(File, F_DUPFD, Files.size()));
  for (auto [Number, File] : enumerate(Copies))
    dup2(File, Number);
  closefrom(Files.size());

  // Under any limit but 0, qemu writes a core file itself.
  for (auto [Resource, Most] : {std::pair(RLIMIT_CORE, rlim_t(0)),
                                {RLIMIT_CPU, Seconds},
                                {RLIMIT_DATA, Bytes}}) {
    rlimit Limit{Most, Most};
    setrlimit(Resource, &Limit);
  }
  sigset_t None;
  sigemptyset(&None);
  sigprocmask(SIG_SETMASK, &None, nullptr);

  std::vector<char *> Arguments, Environment{nullptr};
  for (const std::string &Word : Words)
    Arguments.push_back(const_cast<char *>(Word.c_str()));
  Arguments.push_back(nullptr);
  filterSystemCalls();
  execve(Arguments[0], Arguments.data(), Environment.data());
  errs() << "cannot start it: " << sys::StrError();
  _exit(1);
}

} // namespace regproof::execute
