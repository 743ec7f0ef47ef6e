#include "prover/search/Simulation.h"

using namespace llvm;

namespace regproof::prover {

/// Proofs need about one goal a node; wrong guesses at commuting add a few.
constexpr uint64_t GoalsPerNode = 64, NeedsPerGoal = 4, SpareNodes = 1000;

Simulation::Simulation(const Rules &Logic, Algebra *Equations)
    : Logic(Logic), Equations(Equations) {
  const Program &After = Logic.After.program();
  unsigned Expected = After.Terms.size() / 2;
  Index.reserve(Expected);
  Goals.reserve(Expected);
  Needs.reserve(Expected);
  for (SegmentId S : Logic.After.dominators().reversePostOrder())
    for (const Event &E : After.events(S))
      if (const Event *Partner = Logic.Pairs.partner(E.Id)) {
        Roots.push_back(Goals.size());
        Goals.push_back({{{Partner->Id}, {E.Id}}});
      }
  NumEvents = Goals.size();
  settleAll();
}

void Simulation::settleAll() {
  uint64_t Limit = GoalsPerNode *
                   (Logic.After.program().Segments.back().EndNode + SpareNodes);
  for (; Settled != Goals.size() && !GaveUp; ++Settled) {
    settle(Settled);
    GaveUp = Goals.size() > Limit || Needs.size() > NeedsPerGoal * Limit;
  }
}

GoalId Simulation::intern(Relation R) {
  auto [Entry, IsNew] = Index.try_emplace(pack(R), Goals.size());
  if (IsNew)
    Goals.push_back({R});
  return Entry->second;
}

/// Algebra is asked for just the bits that are needed, since it may be able to
/// show no more.
std::optional<Relation> Simulation::keyOf(Relation R) const {
  if (!Equations || !Equations->applies(R))
    return Logic.generalize(R);
  R.Before.OnlyZeros = R.After.OnlyZeros = false;
  return R;
}

void Simulation::blame(GoalId G, GoalId Cause, unsigned Position) {
  unsigned Depth = Cause == NoId ? 1 : Goals[Cause].CauseDepth + 1;
  if (Goal &Own = Goals[G];
      Depth > Own.CauseDepth && Own.reason() != Reason::Algebra) {
    Own.FailedBy = Own.reason();
    Own.FailedAt = Position;
    Own.Cause = Cause;
    Own.CauseDepth = Depth;
  }
}

static bool mayHoldValue(const Graph &Terms, Piece Bits) {
  if (Terms[Bits.Node].Kind != Op::Freeze)
    return Terms[Bits.Node].Kind != Op::Undefined;
  SmallVector<Piece> Frozen;
  Terms.slice(Terms.args(Bits.Node)[0], Bits.Offset, Bits.Width, Frozen);
  return any_of(Frozen, [&](Piece P) { return mayHoldValue(Terms, P); });
}

/// Makes \p G lean on \p R. Returns false if that is known to fail.
bool Simulation::require(GoalId G, Relation R, unsigned Position) {
  Rules::Status Is = Logic.decide(R);
  if (Is == Rules::Holds) {
    FillsUndefined =
        FillsUndefined ||
        (Logic.Before.terms()[R.Before.Node].Kind == Op::Undefined &&
         mayHoldValue(Logic.After.terms(), R.After));
    return true;
  }
  std::optional<Relation> Key = Is == Rules::Open ? keyOf(R) : std::nullopt;
  GoalId Needed = Key ? intern(*Key) : NoId;
  if (Needed == NoId || Goals[Needed].Failed) {
    blame(G, Needed, Position);
    return false;
  }
  Needs.push_back({G, Needed, Goals[Needed].LastDependent, Position});
  Goals[Needed].LastDependent = Needs.size() - 1;
  ++Goals[G].NumNeeds;
  return true;
}

/// Moves \p G on to the first attempt that is not yet known to fail.
bool Simulation::attempt(GoalId G) {
  Relation Wanted = Goals[G].Wanted;
  auto RequireAll = [&](const Premise &P) {
    return forEachAligned(P.Before, P.After, [&](Piece B, Piece A, unsigned) {
      return require(G, {B, A}, P.Position);
    });
  };
  for (;; ++Goals[G].Attempt) {
    Goals[G].FirstNeed = Needs.size();
    Goals[G].NumNeeds = 0;
    if (Reason By = Goals[G].reason(); By != Reason::Algebra) {
      if (Logic.forEachPremise(Wanted, By, RequireAll))
        return true;
      continue;
    }
    const Derivation *Found =
        Equations && Equations->applies(Wanted)
            ? Equations->derive(Wanted,
                                Goals[G].Attempt - unsigned(Reason::Algebra))
            : nullptr;
    if (!Found)
      return false;
    if (all_of(Found->Assumed, [&](Relation R) { return require(G, R, NoId); }))
      return true;
  }
}

/// Whether a need belongs to its goal's present attempt.
bool Simulation::isCurrent(uint32_t NeedIndex) const {
  const Goal &G = Goals[Needs[NeedIndex].Dependent];
  return !G.Failed && NeedIndex - G.FirstNeed < G.NumNeeds;
}

void Simulation::settle(GoalId First) {
  if (attempt(First))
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
      blame(Dependent, G, Needs[I].Position);
      ++Goals[Dependent].Attempt;
      if (!attempt(Dependent)) {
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

bool Simulation::addRoot(NodeId Before, NodeId After) {
  std::optional<Relation> Key = Logic.generalize({{Before}, {After}});
  if (!Key)
    return false;
  GoalId G = intern(*Key);
  settleAll();
  if (GaveUp || Goals[G].Failed)
    return false;
  Roots.push_back(G);
  return true;
}

void Simulation::extend(Certificate &Proof) {
  const Program &After = Logic.After.program();
  Proof.Partners.resize(After.Events.size());
  Claimed.resize(Goals.size());
  while (!Roots.empty()) {
    GoalId Id = Roots.back();
    Roots.pop_back();
    if (Claimed[Id])
      continue;
    Claimed.set(Id);
    const Goal &G = Goals[Id];
    REGPROOF_ASSERT(!G.Failed && "a goal that stands leans on one that fell");
    for (const Dependency &D : ArrayRef(Needs).slice(G.FirstNeed, G.NumNeeds))
      Roots.push_back(D.Needed);

    if (Id < NumEvents) {
      const Node &A = After.Terms[G.Wanted.After.Node];
      Proof.Partners[After.Segments[A.Segment].FirstEvent + A.Clock] = {
          Logic.Before.terms()[G.Wanted.Before.Node].Clock,
          G.reason() == Reason::Commuted};
    } else if (G.reason() != Reason::Algebra) {
      Proof.Claims.push_back({G.Wanted, G.reason()});
    } else {
      const Derivation &Found =
          *Equations->derive(G.Wanted, G.Attempt - unsigned(Reason::Algebra));
      Proof.Claims.push_back({G.Wanted, Reason::Algebra,
                              uint16_t(Found.Unfolded.size()),
                              uint32_t(Proof.Unfolded.size())});
      append_range(Proof.Unfolded, Found.Unfolded);
    }
  }
}

} // namespace regproof::prover
