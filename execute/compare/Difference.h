// Tells whether two runs on one input show a fault.
//
// A difference counts only where BEFORE gives one result however its undefined
// bits are filled, so BEFORE is run again under other fillings.

#ifndef REGPROOF_EXECUTE_COMPARE_DIFFERENCE_H
#define REGPROOF_EXECUTE_COMPARE_DIFFERENCE_H

#include "execute/run/Runner.h"

namespace regproof::execute {

/// Indexes the objects of an Executor.
enum : unsigned { BeforeObject, AfterObject };

/// One thing that an event shows.
struct Sight {
  enum : uint8_t {
    /// Which kind of event it is, and its callee.
    Control,
    Register,
    /// A callee-saved register, at an exit.
    Saved,
    StackPointer,
    StackArgument,
    Store,
  } Is;
  RegisterSlice Slice{};
  /// The offset of an argument, or the address of a store.
  uint64_t At = 0;
};

struct RunDifference {
  /// Counts the events before it.
  unsigned Event;
  Sight Of;
  /// The two events. After may be one at which nothing is seen.
  RunEvent Before, After;
  uint64_t BeforeValue = 0, AfterValue = 0;
};

struct RunComparison {
  std::optional<RunDifference> Difference;
  /// How many events came alike before the runs ended or parted.
  unsigned Agreed = 0;
};

/// Runs AFTER on \p Input, for which \p Before is the last run of \p Sides.
/// Leaves its log in \p After.
llvm::Expected<RunComparison> compareWith(Executor &Sides,
                                          const RunInput &Input,
                                          const RunLog &Before, RunLog &After);

} // namespace regproof::execute

#endif
