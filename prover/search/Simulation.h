// Finds the greatest set of relations that is closed under the rules, among
// those that the events need.
//
// Each relation is assumed when it is first needed, and its premises become
// goals in turn. When one fails, the goals that leant on it try their next way
// or fail too. What stands at the end is an inductive invariant. A proof that
// succeeds looks at each relation once, however the loops nest.

#ifndef REGPROOF_PROVER_SEARCH_SIMULATION_H
#define REGPROOF_PROVER_SEARCH_SIMULATION_H

#include "prover/search/Algebra.h"

namespace regproof::prover {

using GoalId = uint32_t;

struct Goal {
  Relation Claim;
  /// The way now tried. From Rules::NumWays on, one that Algebra found.
  uint16_t Way = 0;
  bool Failed = false;
  /// Whether a premise holds only since Before leaves bits undefined.
  bool Chooses = false;
  /// The ways' dependencies, as a range of the simulation's.
  uint32_t FirstNeed = 0, NumNeeds = 0;
  uint32_t LastDependent = NoId;
  /// The premise that failed, in the way that got furthest; its goal if it had
  /// one; and the length of the chain of such causes.
  unsigned FailedVia = NoId;
  GoalId Cause = NoId;
  uint16_t FailedWay = 0;
  uint32_t CauseDepth = 0;
};

class Simulation {
public:
  /// Runs to the fixed point. Without \p Equations only the rules apply.
  Simulation(const Rules &Logic, Algebra *Equations);

  /// Whether the search outgrew its limit, so that nothing is known.
  bool gaveUp() const { return GaveUp; }
  /// The goals of the events that could not be shown, dominators first.
  llvm::SmallVector<GoalId> failures() const;
  const Goal &operator[](GoalId G) const { return Goals[G]; }
  /// The goal that settled open relation \p R, or NoId.
  GoalId goalFor(Relation R) const;

  /// The goals that the events rest on. Needs a run without failures.
  std::vector<GoalId> proof() const;
  /// Those of them, other than phis, that read bits which Before leaves
  /// undefined on some path.
  std::vector<GoalId> choices();

private:
  struct Need {
    GoalId Dependent, Needed;
    uint32_t PreviousDependent;
    unsigned Via;
  };

  GoalId intern(Relation R);
  unsigned slotOf(Relation R) const;
  std::optional<Relation> keyOf(Relation R) const;
  bool isCurrent(uint32_t NeedIndex) const;
  bool require(GoalId G, Relation R, unsigned Via);
  void blame(GoalId G, GoalId Cause, unsigned Via);
  bool tryWays(GoalId G);
  void settle(GoalId G);

  const Rules &Logic;
  Algebra *Equations;
  /// The events' goals come first.
  std::vector<Goal> Goals;
  unsigned NumEvents = 0;
  std::vector<Need> Needs;
  /// An open-addressed hash set of the goals.
  std::vector<GoalId> Table;
  bool GaveUp = false;
};

} // namespace regproof::prover

#endif
