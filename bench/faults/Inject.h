// A pass that puts one fault into a correct function. It chooses the place with
// LLVM's own analyses, so the oracle has no say in what counts as a fault.

#ifndef REGPROOF_BENCH_FAULTS_INJECT_H
#define REGPROOF_BENCH_FAULTS_INJECT_H

#include "llvm/ADT/StringRef.h"

namespace regproof::bench {

enum class InjectedFault {
  Kill,
  Dead,
  PhysicalKill,
  PhysicalDead,
  LiveIn,
  Short,
  Long,
  Value,
  Lane,
  Copy,
  Undef
};

/// Indexed by InjectedFault.
constexpr llvm::StringLiteral FaultNames[] = {
    "wrong kill, virtual",  "wrong dead, virtual",
    "wrong kill, physical", "wrong dead, physical",
    "lost live-in",         "short interval",
    "long interval",        "wrong value number",
    "wrong lane",           "lost copy",
    "false undef"};

constexpr bool isAfterAllocation(InjectedFault F) {
  return F >= InjectedFault::PhysicalKill && F <= InjectedFault::LiveIn;
}
/// Whether it changes the code itself, which may then still do the same.
constexpr bool isInCode(InjectedFault F) { return F >= InjectedFault::Lane; }

/// What the next run of the pass is to do.
struct Injection {
  InjectedFault Is = InjectedFault::Kill;
  uint64_t Seed = 0;
  /// Set by the pass, if the function had a place for it.
  bool IsDone = false;
  /// Set by the pass, if nothing later needs the register that it chose.
  bool MayBeLegal = false;
};
inline Injection Next;

/// The name of the pass for \p F. One that changes the code keeps no intervals,
/// since a real pass would have kept them true to its wrong code.
llvm::StringRef injectorFor(InjectedFault F);

} // namespace regproof::bench

#endif
