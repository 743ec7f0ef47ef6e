#include "prover/search/Simulation.h"
#include <numeric>

using namespace llvm;

namespace regproof::prover {

/// Proofs need about one goal a node; wrong guesses at commuting add a few.
constexpr unsigned GoalsPerNode = 64;

Simulation::Simulation(const Rules &Logic, Algebra *Equations)
    : Logic(Logic), Equations(Equations) {
  const Program &After = Logic.After.program();
  unsigned Size = After.Terms.size();
  Table.assign(PowerOf2Ceil(Size * 2), NoId);
  Goals.reserve(Size);
  Needs.reserve(Size);
  for (SegmentId S : Logic.After.dominators().reversePostOrder())
    for (const Event &E : After.events(S))
      if (const Event *Partner = Logic.Pairs.partner(E.Id))
        Goals.push_back({{{Partner->Id}, {E.Id}}});
  NumEvents = Goals.size();

  uint64_t Limit = uint64_t(GoalsPerNode) * (Size + 1000);
  for (GoalId G = 0; G != Goals.size() && !GaveUp; ++G) {
    settle(G);
    GaveUp = Goals.size() > Limit || Needs.size() > 4 * Limit;
  }
}

unsigned Simulation::slotOf(Relation R) const {
  uint64_t Nodes = uint64_t(R.Before.Node) << 32 | R.After.Node;
  uint64_t Bits = R.Before.Offset * 31 + R.After.Offset + R.Before.Width * 977;
  unsigned Slot = (Nodes + (Bits << 20)) * 0x9E3779B97F4A7C15 >> 36;
  for (;; ++Slot) {
    Slot &= Table.size() - 1;
    if (Table[Slot] == NoId || Goals[Table[Slot]].Claim == R)
      return Slot;
  }
}

GoalId Simulation::intern(Relation R) {
  if (Goals.size() * 2 > Table.size()) {
    Table.assign(Table.size() * 4, NoId);
    for (GoalId G : seq<GoalId>(NumEvents, Goals.size()))
      Table[slotOf(Goals[G].Claim)] = G;
  }
  GoalId &G = Table[slotOf(R)];
  if (G == NoId) {
    G = Goals.size();
    Goals.push_back({R});
  }
  return G;
}

/// Algebra is asked for just the bits that are needed, since it may be able to
/// show no more.
std::optional<Relation> Simulation::keyOf(Relation R) const {
  if (!Equations || !Equations->applies(R))
    return Logic.generalize(R);
  R.Before.Faded = R.After.Faded = false;
  return R;
}

GoalId Simulation::goalFor(Relation R) const {
  std::optional<Relation> Key = keyOf(R);
  return Key ? Table[slotOf(*Key)] : NoId;
}

void Simulation::blame(GoalId G, GoalId Cause, unsigned Via) {
  unsigned Depth = Cause == NoId ? 1 : Goals[Cause].CauseDepth + 1;
  if (Goal &Own = Goals[G];
      Depth > Own.CauseDepth && Own.Way < Rules::NumWays) {
    Own.FailedVia = Via;
    Own.Cause = Cause;
    Own.FailedWay = Own.Way;
    Own.CauseDepth = Depth;
  }
}

/// Makes \p G lean on \p R. Returns false if that is known to fail.
bool Simulation::require(GoalId G, Relation R, unsigned Via) {
  Rules::Outcome Outcome = Logic.decide(R);
  Goals[G].Chooses |= Outcome == Rules::HoldsByChoice;
  if (Outcome == Rules::Holds || Outcome == Rules::HoldsByChoice)
    return true;
  std::optional<Relation> Key;
  if (Outcome == Rules::Open)
    Key = keyOf(R);
  GoalId Needed = Key ? intern(*Key) : NoId;
  if (Needed == NoId || Goals[Needed].Failed) {
    blame(G, Needed, Via);
    return false;
  }
  Goals[G].Chooses |= R.Before.Faded && !Key->Before.Faded;
  Needs.push_back({G, Needed, Goals[Needed].LastDependent, Via});
  Goals[Needed].LastDependent = Needs.size() - 1;
  ++Goals[G].NumNeeds;
  return true;
}

/// Moves \p G on to the first way that is not yet known to fail.
bool Simulation::tryWays(GoalId G) {
  Relation Claim = Goals[G].Claim;
  for (;; ++Goals[G].Way) {
    Goals[G].FirstNeed = Needs.size();
    Goals[G].NumNeeds = 0;
    Goals[G].Chooses = false;
    if (unsigned Way = Goals[G].Way; Way >= Rules::NumWays) {
      const Hypotheses *Assumed =
          Equations && Equations->applies(Claim)
              ? Equations->explain(Claim, Way - Rules::NumWays)
              : nullptr;
      if (!Assumed)
        return false;
      if (all_of(*Assumed, [&](Relation R) { return require(G, R, NoId); }))
        return true;
    } else if (Logic.forEachPremise(Claim, Way, [&](const Premise &P) {
                 return forEachAligned(P.Before, P.After,
                                       [&](Piece B, Piece A, unsigned) {
                                         return require(G, {B, A}, P.Via);
                                       });
               })) {
      return true;
    }
  }
}

/// Whether a need belongs to the way that its goal now tries.
bool Simulation::isCurrent(uint32_t NeedIndex) const {
  const Goal &G = Goals[Needs[NeedIndex].Dependent];
  return !G.Failed && NeedIndex - G.FirstNeed < G.NumNeeds;
}

void Simulation::settle(GoalId First) {
  if (tryWays(First))
    return;
  Goals[First].Failed = true;
  SmallVector<GoalId> Fallen{First};
  while (!Fallen.empty()) {
    GoalId G = Fallen.pop_back_val();
    for (uint32_t I = Goals[G].LastDependent; I != NoId;
         I = Needs[I].PreviousDependent) {
      if (!isCurrent(I))
        continue;
      GoalId Dependent = Needs[I].Dependent;
      blame(Dependent, G, Needs[I].Via);
      ++Goals[Dependent].Way;
      if (!tryWays(Dependent)) {
        Goals[Dependent].Failed = true;
        Fallen.push_back(Dependent);
      }
    }
  }
}

SmallVector<GoalId> Simulation::failures() const {
  return to_vector(make_filter_range(
      seq<GoalId>(NumEvents), [&](GoalId G) { return Goals[G].Failed; }));
}

std::vector<GoalId> Simulation::proof() const {
  std::vector<GoalId> Used(NumEvents);
  std::iota(Used.begin(), Used.end(), 0);
  BitVector Seen(Goals.size());
  for (unsigned I = 0; I != Used.size(); ++I) {
    const Goal &G = Goals[Used[I]];
    for (const Need &N : ArrayRef(Needs).slice(G.FirstNeed, G.NumNeeds))
      if (!Seen[N.Needed]) {
        Seen.set(N.Needed);
        Used.push_back(N.Needed);
      }
  }
  return Used;
}

std::vector<GoalId> Simulation::choices() {
  // A phi passes undefined bits on; an operation settles them.
  auto PassesOn = [&](GoalId G) {
    return Goals[G].Way < Rules::NumWays && Logic.hasPhi(Goals[G].Claim);
  };
  SmallVector<GoalId> Work;
  for (auto [G, Own] : enumerate(Goals))
    if (Own.Chooses && !Own.Failed)
      Work.push_back(G);
  if (Work.empty())
    return {};
  while (!Work.empty())
    if (GoalId G = Work.pop_back_val(); PassesOn(G))
      for (uint32_t I = Goals[G].LastDependent; I != NoId;
           I = Needs[I].PreviousDependent)
        if (isCurrent(I) &&
            !std::exchange(Goals[Needs[I].Dependent].Chooses, true))
          Work.push_back(Needs[I].Dependent);

  std::vector<GoalId> Choosing = proof();
  erase_if(Choosing,
           [&](GoalId G) { return !Goals[G].Chooses || PassesOn(G); });
  return Choosing;
}

} // namespace regproof::prover
