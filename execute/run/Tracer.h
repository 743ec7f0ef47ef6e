// Follows a run block by block and access by access. All pages are hidden from
// the guest, so each access faults and shows its address; a trap behind it
// hides its page again.

#ifndef REGPROOF_EXECUTE_RUN_TRACER_H
#define REGPROOF_EXECUTE_RUN_TRACER_H

#include "execute/run/Log.h"

namespace regproof::execute {

class RunTracer {
public:
  /// Follows the first \p Visits visits to each place in \p Code.
  RunTracer(Guest &Process, Pages &Memory, const LinkedObject &Code,
            unsigned Visits);

  /// The caller takes the trap away, or steps over it.
  void noteTrap(uint64_t At);
  /// The instruction at \p At has faulted on \p Address.
  void noteAccess(uint64_t At, uint64_t Address);
  /// Call \p Number has returned.
  void noteCall(unsigned Number);
  /// Leaves the traps and the pages as they were.
  RunTrace finish();

private:
  bool follows(unsigned &VisitsSoFar);
  void arm(uint64_t At);
  void moveOn();

  Guest &Process;
  Pages &Memory;
  const LinkedObject &Code;
  unsigned Visits;

  RunTrace Trace;
  /// By address.
  llvm::DenseMap<uint64_t, unsigned> BlockVisits, AccessVisits;
  llvm::DenseMap<uint64_t, bool> HadTrap;
  /// The start of the current block, whose trap is away until the run has left
  /// that instruction; else 0.
  uint64_t Disarmed = 0;
};

} // namespace regproof::execute

#endif
