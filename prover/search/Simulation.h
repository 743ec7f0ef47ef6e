// Finds the greatest set of relations that is closed under the rules, among
// those that its roots need.
//
// Each relation is assumed when it is first needed, and its premises become
// goals in turn. When one fails, the goals that leant on it try their next
// reason or fail too. What stands at the end is an inductive invariant. A proof
// that succeeds looks at each relation once, however the loops nest.

#ifndef REGPROOF_PROVER_SEARCH_SIMULATION_H
#define REGPROOF_PROVER_SEARCH_SIMULATION_H

#include "prover/search/Algebra.h"

namespace regproof::prover {

using GoalId = uint32_t;

struct Goal {
  Relation Wanted;
  /// Counts through the reasons, and on through what Algebra finds.
  uint16_t Attempt = 0;
  bool Failed = false;
  /// What this attempt leans on, as a range of the simulation's dependencies.
  uint32_t FirstNeed = 0, NumNeeds = 0;
  uint32_t LastDependent = NoId;
  /// In the attempt that got furthest: its reason, the position of the premise
  /// that failed, that premise's goal if it had one, and the length of the
  /// chain of such causes.
  Reason FailedBy = Reason::Operation;
  unsigned FailedAt = NoId;
  GoalId Cause = NoId;
  uint32_t CauseDepth = 0;

  Reason reason() const {
    return Reason(std::min<unsigned>(Attempt, unsigned(Reason::Algebra)));
  }
};

class Simulation {
public:
  /// Runs to the fixed point for the paired events. Without \p Equations only
  /// the rules apply.
  Simulation(const Rules &Logic, Algebra *Equations);

  /// Whether the search outgrew its limit, so that nothing is known.
  bool gaveUp() const { return GaveUp; }
  /// Whether a premise held only since Before left undefined what After
  /// defines.
  bool fillsUndefined() const { return FillsUndefined; }
  /// The goals of the events that could not be shown, dominators first.
  llvm::SmallVector<GoalId> failures() const;
  const Goal &operator[](GoalId G) const { return Goals[G]; }

  /// Makes two operations a root, if they can be shown equal.
  bool addRoot(NodeId Before, NodeId After);
  /// Fills in the partners, and adds the claims that the roots rest on and that
  /// no earlier call has added. Needs a run without failures.
  void extend(Certificate &Proof);

private:
  struct Dependency {
    GoalId Dependent, Needed;
    uint32_t PreviousDependent;
    unsigned Position;
  };

  GoalId intern(Relation R);
  std::optional<Relation> keyOf(Relation R) const;
  bool isCurrent(uint32_t NeedIndex) const;
  bool require(GoalId G, Relation R, unsigned Position);
  void blame(GoalId G, GoalId Cause, unsigned Position);
  bool attempt(GoalId G);
  void settle(GoalId G);
  void settleAll();

  const Rules &Logic;
  Algebra *Equations;
  /// The events' goals come first. Those before Settled have been attempted.
  std::vector<Goal> Goals;
  unsigned NumEvents = 0, Settled = 0;
  llvm::DenseMap<RelationKey, GoalId> Index;
  std::vector<Dependency> Needs;
  /// The roots that no certificate has yet, and the goals that one has.
  std::vector<GoalId> Roots;
  llvm::BitVector Claimed;
  bool GaveUp = false, FillsUndefined = false;
};

} // namespace regproof::prover

#endif
