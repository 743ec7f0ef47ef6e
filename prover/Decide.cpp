#include "prover/Decide.h"
#include "prover/refute/Refuter.h"
#include "prover/search/Audit.h"
#include "prover/search/Choices.h"

using namespace llvm;

namespace regproof::prover {

/// How many of the events that could not be shown are tried for a refutation.
constexpr unsigned MaxEventsTried = 8;
constexpr StringRef StaleSpill = "stale-spill";

static Culprit culpritAt(const Flow &F, NodeId Id, unsigned Arg = NoId) {
  if (Id == NoId)
    return {};
  const Node &N = F.terms()[Id];
  return {N.Origin, Arg < N.NumArgs ? F.terms().arg(Id, Arg).Source : Reg()};
}

static Verdict explainShape(const Flow &Before, const Flow &After,
                            SegmentId S) {
  auto LastEvent = [&](const Flow &F) {
    ArrayRef Events = F.program().events(S);
    return culpritAt(F, Events.empty() ? NoId : Events.back().Id);
  };
  return {Verdict::Unknown, "control-flow",
          "the control-flow graphs differ by more than split edges and "
          "inverted branches",
          LastEvent(Before), LastEvent(After)};
}

/// Whether a store next to \p Id, with only stores between, hits its bytes.
static bool isOverwritten(Flow &F, NodeId Id) {
  Node N = F.terms()[Id];
  ArrayRef Events = F.program().events(N.Segment);
  auto Hits = [&](auto &&Run) {
    for (const Event &E : Run) {
      if (F.terms()[E.Id].Does != Effect::Stores)
        break;
      if (F.mustAlias(Id, E.Id))
        return true;
    }
    return false;
  };
  return Hits(Events.drop_front(N.Clock + 1)) ||
         Hits(reverse(Events.take_front(N.Clock)));
}

/// Whether \p F has a call of the same function as \p Call in \p Other.
static bool makesCall(const Flow &F, const Flow &Other, NodeId Call) {
  auto CalleeOf = [](const Graph &G, NodeId Id) {
    SmallVector<uint64_t, 2> Labels{G[Id].Payload};
    for (Value Arg : G.args(Id))
      if (const Node &N = G[G.pieces(Arg).front().Node];
          N.Kind == Op::Symbol && !Arg.Source)
        Labels.push_back(N.Payload);
    return Labels;
  };
  return any_of(F.program().Events, [&](const Event &E) {
    return CalleeOf(F.terms(), E.Id) == CalleeOf(Other.terms(), Call);
  });
}

/// Whether a mismatch is a fault on any path that reaches it. An event that
/// moved to another segment, or one that may be a spill, is none.
static bool isFault(const Rules &Logic, const EventMismatch &M) {
  auto IsOrdered = [](const Node &N) {
    return N.Does == Effect::Volatile || N.Does == Effect::Calls;
  };
  if (M.Why == EventMismatch::Swapped)
    return IsOrdered(Logic.Before.terms()[M.Before]) &&
           IsOrdered(Logic.After.terms()[M.After]);
  if (M.Why != EventMismatch::Lost && M.Why != EventMismatch::Added)
    return false;

  bool Lost = M.Why == EventMismatch::Lost;
  Flow &Has = Lost ? Logic.Before : Logic.After;
  NodeId Id = Lost ? M.Before : M.After;
  Node N = Has.terms()[Id];
  if (N.IsOpaque || (N.Does != Effect::Stores && !IsOrdered(N)))
    return false;
  // A new callee may do what was done in place.
  if (!Lost && N.Does == Effect::Calls &&
      !makesCall(Logic.Before, Logic.After, Id))
    return false;
  if (N.Does == Effect::Stores && isOverwritten(Has, Id))
    return false;
  if (Lost && N.Kind == Op::Store && N.Does == Effect::Stores) {
    // To store nothing is one way of storing undefined bits.
    SmallVector<Piece> Stored;
    Has.resolve(Has.terms().arg(Id, 1), Has.terms().arg(Id, 1).Width, Stored);
    if (Has.terms()[Stored.front().Node].Kind == Op::Undefined)
      return false;
  }
  auto Unmarked = [&](const Flow &F) {
    const Segment &S = F.program().Segments[M.Segment];
    return count_if(seq(S.FirstNode, S.EndNode), [&](NodeId Load) {
      return F.terms()[Load].Does == Effect::Reads && F.terms()[Load].IsOpaque;
    });
  };
  // A load that has lost its memory operand may still be the volatile one.
  if (N.Does == Effect::Volatile &&
      Unmarked(Lost ? Logic.After : Logic.Before) > Unmarked(Has))
    return false;
  auto Count = [&](const Flow &F) {
    return count_if(F.program().Events, [&](const Event &E) {
      return F.terms()[E.Id].Does == N.Does;
    });
  };
  return Logic.Pairs.mismatches().size() == 1 ||
         (Count(Has) > Count(Lost ? Logic.After : Logic.Before) &&
          all_of(Logic.Pairs.mismatches(), [&](const EventMismatch &Other) {
            return Other.Why == M.Why;
          }));
}

static Verdict explainMismatch(const Rules &Logic, const EventMismatch &M) {
  static constexpr std::pair<StringRef, StringRef> Texts[] = {
      {"event-lost", "a store, call or other side effect is gone"},
      {"event-added", "a store, call or other side effect is new"},
      {"event-order", "two side effects changed places"},
      {"store-order", "two stores that may alias changed places"},
      {"event-changed",
       "a side effect became another, and nothing says that they are equal"}};
  return {Verdict::Unknown, Texts[M.Why].first, Texts[M.Why].second,
          culpritAt(Logic.Before, M.Before), culpritAt(Logic.After, M.After)};
}

/// Whether \p Bits is a phi of a spill slot that some path never writes. The
/// spiller drops the spills of undefined values, so on such a path in a loop
/// the slot holds an old value that nothing marks as meaningless.
static bool mayBeStaleSpill(Flow &F, Piece Bits) {
  Node Start = F.terms()[Bits.Node];
  if (Start.Kind != Op::Phi || !F.program().Cells[Start.Payload].IsSpillSlot)
    return false;
  DenseSet<NodeId> Seen;
  for (SmallVector<Piece> Work{Bits}; !Work.empty();) {
    Piece P = Work.pop_back_val();
    Node N = F.terms()[P.Node];
    if (P.Node == Graph::UndefinedNode)
      return true;
    if (N.Kind == Op::Phi && N.Payload == Start.Payload &&
        Seen.insert(P.Node).second)
      for (SegmentId Pred : F.program().Segments[N.Segment].Preds)
        F.resolveEdge(P, Pred, Work);
  }
  return false;
}

/// Follows the chain of causes from the failed goal of an event. Fills
/// \p Waypoints with the segments on the way, in the order of execution.
static Verdict explainFailure(const Rules &Logic, const Simulation &Proof,
                              GoalId Event,
                              SmallVectorImpl<SegmentId> &Waypoints) {
  Verdict V{Verdict::Unknown, "value",
            "two values could be shown neither equal nor different"};
  Waypoints.push_back(
      Logic.Before.terms()[Proof[Event].Claim.Before.Node].Segment);
  for (GoalId G = Event; G != NoId; G = Proof[G].Cause) {
    const Goal &Failed = Proof[G];
    auto [B, A] = Failed.Claim;
    if (V.Rule != StaleSpill && mayBeStaleSpill(Logic.Before, B)) {
      V.Rule = StaleSpill;
      V.Reason =
          "a spill slot is read that holds nothing meaningful on some path";
    }
    Node Old = Logic.Before.terms()[B.Node], New = Logic.After.terms()[A.Node];
    if (Logic.hasPhi(Failed.Claim)) {
      if (Failed.FailedVia != NoId)
        Waypoints.push_back(Failed.FailedVia);
      continue;
    }
    unsigned Arg = Failed.FailedVia;
    if (Arg == NoId && Old.Kind == New.Kind && Logic.addsFault(Failed.Claim)) {
      V.Rule = "may-fault";
      V.Reason = "an access is wider, needs more alignment or runs on more "
                 "paths than before";
    } else if (Arg == NoId && G != Event) {
      if (V.Rule == StaleSpill || Old.Kind != New.Kind ||
          Logic.Pairs.seeSameMemory(B.Node, A.Node))
        continue;
      V.Rule = "load-order";
      V.Reason = "a load moved across something that may write its memory";
    }
    V.BeforeCause = culpritAt(Logic.Before, B.Node, Arg);
    V.AfterCause = culpritAt(Logic.After, A.Node,
                             Failed.FailedWay ? Old.swapped(Arg) : Arg);
  }
  std::reverse(Waypoints.begin(), Waypoints.end());
  V.Before = V.BeforeCause;
  V.After = V.AfterCause;
  return V;
}

/// The verdict when the events do not pair or \p Failures is not empty.
static Verdict refute(const Rules &Logic, const Simulation &Proof,
                      ArrayRef<GoalId> Failures, Solver &Z3,
                      const ProverOptions &Options) {
  Refuter Search(Logic, Z3, Options.Window);
  std::optional<Verdict> First;
  for (const EventMismatch &M : Logic.Pairs.mismatches()) {
    Verdict V = explainMismatch(Logic, M);
    if (Options.Refute && isFault(Logic, M))
      V.Witness = Search.reach(M.Segment);
    if (V.Witness) {
      V.Is = Verdict::Refuted;
      return V;
    }
    First = First.value_or(V);
  }

  for (GoalId Event : Failures.take_front(MaxEventsTried)) {
    SmallVector<SegmentId> Waypoints;
    Verdict V = explainFailure(Logic, Proof, Event, Waypoints);
    First = First.value_or(V);
    Relation Claim = Proof[Event].Claim;
    unsigned Via = NoId;
    if (Options.Refute && V.Rule != StaleSpill)
      V.Witness = Search.distinguish(Claim, Waypoints, Via);
    if (!V.Witness)
      continue;
    const Node &N = Logic.Before.terms()[Claim.Before.Node];
    V.Is = Verdict::Refuted;
    V.Rule = N.Does == Effect::Returns    ? "returned-value"
             : N.Does == Effect::Calls    ? "call-argument"
             : N.Does == Effect::Branches ? "branch-condition"
                                          : "side-effect-operand";
    V.Reason = "an event observes other bits";
    V.Before = culpritAt(Logic.Before, Claim.Before.Node, Via);
    V.After = culpritAt(Logic.After, Claim.After.Node, Via);
    if (Via >= N.NumArgs)
      V.ObservedCell = Via - N.NumArgs;
    return V;
  }
  return *First;
}

Verdict prove(Flow &Before, Flow &After, const ProverOptions &Options) {
  if (SegmentId S = findShapeMismatch(Before.program(), After.program());
      S != NoId)
    return explainShape(Before, After, S);

  Pairing Pairs(Before, After);
  Rules Logic(Before, After, Pairs);
  Solver Z3(Options.DumpPrefix);
  Algebra Equations(Logic, Z3);
  // Z3 waits for the second run, or each wrong guess at commuting would call
  // it.
  std::optional<Simulation> Proof(std::in_place, Logic, nullptr);
  if (!Proof->gaveUp() && Pairs.mismatches().empty() &&
      !Proof->failures().empty())
    Proof.emplace(Logic, &Equations);
  if (Proof->gaveUp())
    return {Verdict::Unknown, "search-limit",
            "the search for an invariant outgrew its limit"};
  if (auto Failures = Proof->failures();
      !Failures.empty() || !Pairs.mismatches().empty())
    return refute(Logic, *Proof, Failures, Z3, Options);

  if (GoalId G = findSplitChoice(Logic, *Proof); G != NoId)
    return {Verdict::Unknown, "undefined-read-twice",
            "an instruction read undefined bits once, and what replaces it may "
            "find two values there",
            culpritAt(Before, (*Proof)[G].Claim.Before.Node),
            culpritAt(After, (*Proof)[G].Claim.After.Node)};
  if (Options.Audit && audit(Logic, *Proof, Z3) != Answer::Unsat)
    return {Verdict::Unknown, "audit", "Z3 did not accept a step of the proof"};
  return {Verdict::Proved};
}

} // namespace regproof::prover
