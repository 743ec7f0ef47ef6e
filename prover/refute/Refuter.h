// Turns a failed proof into a counterexample, where it can.
//
// The chain of failed goals names edges that the difference travels along. The
// refuter walks from the entry through those edges to the event, following the
// branches that constants decide, and asks Z3 for inputs that take this path
// and make the event differ. If the path is infeasible it tries a few others.

#ifndef REGPROOF_PROVER_REFUTE_REFUTER_H
#define REGPROOF_PROVER_REFUTE_REFUTER_H

#include "prover/Verdict.h"
#include "prover/refute/Trace.h"

namespace regproof::prover {

class Refuter {
public:
  /// Counterexamples keep their accesses inside \p Window if they can.
  Refuter(const Rules &Logic, Solver &Z3, MemoryWindow Window)
      : Logic(Logic), Z3(Z3), Window(Window),
        IsThorough(Z3.stepsLeft() > ManySteps) {}

  /// Inputs for which the paired \p Events observe different bits. Paths lead
  /// through \p Waypoints in order. Sets \p Position as Premise::Position is
  /// set.
  std::optional<Counterexample> distinguish(Relation Events,
                                            llvm::ArrayRef<SegmentId> Waypoints,
                                            unsigned &Position);
  /// Inputs for which both programs reach \p Target.
  std::optional<Counterexample> reach(SegmentId Target);

private:
  using Finisher = llvm::function_ref<std::optional<Counterexample>(Trace &)>;

  std::optional<Counterexample> explore(llvm::ArrayRef<SegmentId> Waypoints,
                                        Finisher Finish);
  std::optional<Counterexample> compare(Trace &T, Value Wanted, Value Given,
                                        bool IsBranch);
  /// Whether Before's event \p Id is a store that may have another partner: one
  /// with its argument at \p Position, and none that is wrong.
  bool mayBeMispaired(Trace &T, NodeId Id, unsigned Position);
  std::optional<Counterexample> solve(Trace &T, Term Goal,
                                      llvm::ArrayRef<Value> Compared);

  const Rules &Logic;
  Solver &Z3;
  MemoryWindow Window;
  /// A caller that gives Z3 so many steps can also wait for a large query.
  static constexpr uint64_t ManySteps = 1'000'000;
  const bool IsThorough;
  /// Bound the work on one function.
  unsigned Queries = 0, NodesTraced = 0;
};

} // namespace regproof::prover

#endif
