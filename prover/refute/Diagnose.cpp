#include "prover/refute/Diagnose.h"
#include "prover/recast/Splice.h"
#include "prover/refute/Refuter.h"
#include "prover/search/Points.h"

using namespace llvm;

namespace regproof::prover {

/// How many of the events that could not be shown are tried for a refutation.
constexpr unsigned MaxEventsTried = 8;
constexpr StringRef StaleSpill = "stale-spill";

static Culprit culpritAt(const Flow &F, NodeId Id, unsigned Arg = NoId) {
  if (Id >= F.terms().size())
    return {};
  const Node &N = F.terms()[Id];
  return {N.Origin, Arg < N.NumArgs ? F.terms().arg(Id, Arg).Source : Reg()};
}

Verdict explainRefusal(const Flow &Before, const Flow &After,
                       const RecastRefusal &Why) {
  Verdict V{Verdict::Unknown, Why.Rule, Why.Reason, {}, {Why.At}};
  SegmentId S = findShapeMismatch(Before.program(), After.program());
  auto LastEvent = [&](const Flow &F) {
    ArrayRef Events = F.program().events(S);
    return culpritAt(F, Events.empty() ? NoId : Events.back().Id);
  };
  if (Why.At == NoId && S != NoId) {
    V.Before = LastEvent(Before);
    V.After = LastEvent(After);
  }
  return V;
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
  if (N.IsOpaque ||
      (N.Does != Effect::Stores && !IsOrdered(N) && !(Lost && N.IsVital)))
    return false;
  // What is pushed may be popped at once, which makes a constant in few bytes.
  auto Pushes = [&](const Flow &F) {
    return count_if(F.program().events(M.Segment), [&](const Event &E) {
      return F.terms()[E.Id].Does == Effect::Stores &&
             F.terms()[E.Id].MovesStack;
    });
  };
  if (!Lost && N.Does == Effect::Stores &&
      Pushes(Logic.After) > Pushes(Logic.Before))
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
    Has.resolveArg(Id, 1, Stored);
    if (Has.terms()[Stored.front().Node].Kind == Op::Freeze)
      return false;
  }
  auto Unmarked = [&](const Flow &F) {
    return count_if(F.program().nodes(M.Segment), [&](NodeId Load) {
      return F.terms()[Load].isUnmarkedLoad();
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
        F.resolveEdge(P, Pred, N.Segment, Work);
  }
  return false;
}

/// Whether \p Id gives the flags of a result that is poison if it wraps.
static bool testsPromised(Flow &F, NodeId Id) {
  if (!is_contained({Op::AddFlags, Op::SubFlags}, F.terms()[Id].Kind))
    return false;
  SmallVector<Piece, 2> Tested;
  F.resolveArg(Id, 0, Tested);
  return F.terms()[Tested.front().Node].ownPromises() &
         (NoSignedWrap | NoUnsignedWrap);
}

/// Follows the chain of causes from the failed goal of an event. Fills
/// \p Waypoints with the segments on the way, in the order of execution.
static Verdict explainFailure(const Rules &Logic, const Simulation &Proof,
                              GoalId Event,
                              SmallVectorImpl<SegmentId> &Waypoints) {
  Verdict V{Verdict::Unknown, "value",
            "two values could be shown neither equal nor different"};
  Waypoints.push_back(
      Logic.Before.terms()[Proof[Event].Wanted.Before.Node].Segment);
  for (GoalId G = Event; G != NoId; G = Proof[G].Cause) {
    const Goal &Failed = Proof[G];
    auto [B, A] = Failed.Wanted;
    if (V.Rule != StaleSpill && mayBeStaleSpill(Logic.Before, B)) {
      V.Rule = StaleSpill;
      V.Reason =
          "a spill slot is read that holds nothing meaningful on some path";
    }
    if (V.Rule == "value" && testsPromised(Logic.Before, B.Node)) {
      V.Rule = "wrapping";
      V.Reason = "a comparison has changed, and may rely on a sum not to wrap";
    }
    Node Old = Logic.Before.terms()[B.Node], New = Logic.After.terms()[A.Node];
    if (Logic.has(Op::Phi, Failed.Wanted) ||
        Logic.has(Op::Freeze, Failed.Wanted)) {
      if (Failed.FailedAt != NoId)
        Waypoints.push_back(Failed.FailedAt);
      continue;
    }
    unsigned Arg = Failed.FailedAt;
    if (Arg == NoId && G != Event) {
      if (V.Rule == StaleSpill || Old.Kind != New.Kind ||
          Logic.Pairs.seeSameMemory(B.Node, A.Node))
        continue;
      V.Rule = "load-order";
      V.Reason = "a load moved across something that may write its memory";
    }
    V.BeforeCause = culpritAt(Logic.Before, B.Node, Arg);
    V.AfterCause =
        culpritAt(Logic.After, A.Node,
                  Failed.FailedBy == Reason::Commuted ? Old.swapped(Arg) : Arg);
  }
  std::reverse(Waypoints.begin(), Waypoints.end());
  V.Before = V.BeforeCause;
  V.After = V.AfterCause;
  return V;
}

/// Whether the branch that ends \p S goes to other blocks on the same
/// condition. The two conditions may then rightly be opposites.
static bool selectsOthers(const Rules &Logic, SegmentId S) {
  auto Targets = [&](const Program &P) {
    return to_vector(map_range(P.Segments[S].Decision, [&](uint8_t Way) {
      const Segment *Next = &P.Segments[P.Segments[S].Succs[Way]];
      // An edge into a join is a segment of its own.
      if (Next->Blocks.empty() && Next->Succs.size() == 1)
        Next = &P.Segments[Next->Succs.front()];
      return Next->Blocks.empty() ? NoId : Next->Blocks.front();
    }));
  };
  auto Old = Targets(Logic.Before.program()),
       New = Targets(Logic.After.program());
  return Old != New && std::ranges::is_permutation(Old, New);
}

/// Whether the goal of \p Event fails at an uninterpreted instruction that
/// Before lacks. No difference that hangs on one counts.
static bool failsAtNewInstruction(const Rules &Logic, const Simulation &Proof,
                                  GoalId Event) {
  GoalId Last = Event;
  while (Proof[Last].Cause != NoId)
    Last = Proof[Last].Cause;
  const Node &New = Logic.After.terms()[Proof[Last].Wanted.After.Node];
  const Graph &Old = Logic.Before.terms();
  return New.Kind == Op::Apply && none_of(seq(Old.size()), [&](NodeId N) {
           return Old[N].Kind == Op::Apply && Old[N].Payload == New.Payload;
         });
}

static Verdict explainSearch(const Search &Failed, Solver &Z3,
                             std::optional<MemoryWindow> RefuteIn) {
  const Rules &Logic = Failed.rules();
  const Simulation &Proof = Failed.goals();
  if (Proof.gaveUp())
    return {Verdict::Unknown, "search-limit",
            "the search for an invariant outgrew its limit"};
  SmallVector<GoalId> Failures = Proof.failures();
  Refuter Paths(Logic, Z3, RefuteIn.value_or(MemoryWindow()));
  std::optional<Verdict> First;
  for (const EventMismatch &M : Logic.Pairs.mismatches()) {
    Verdict V = explainMismatch(Logic, M);
    if (RefuteIn && isFault(Logic, M))
      V.Witness = Paths.reach(M.Segment);
    if (V.Witness) {
      V.Is = Verdict::Refuted;
      return V;
    }
    First = First.value_or(V);
  }

  bool TriedNew = false;
  for (GoalId Event : ArrayRef(Failures).take_front(MaxEventsTried)) {
    if (failsAtNewInstruction(Logic, Proof, Event) &&
        std::exchange(TriedNew, true))
      continue;
    SmallVector<SegmentId> Waypoints;
    Verdict V = explainFailure(Logic, Proof, Event, Waypoints);
    First = First.value_or(V);
    Relation Events = Proof[Event].Wanted;
    unsigned Position = NoId;
    const Node &N = Logic.Before.terms()[Events.Before.Node];
    bool IsInverted =
        N.Does == Effect::Branches && selectsOthers(Logic, N.Segment);
    // What a marker says of a register matters only if an event sees it.
    if (RefuteIn && V.Rule != StaleSpill && !N.isMarker() && !IsInverted)
      V.Witness = Paths.distinguish(Events, Waypoints, Position);
    if (!V.Witness)
      continue;
    V.Is = Verdict::Refuted;
    V.Rule = N.Does == Effect::Returns    ? "returned-value"
             : N.Does == Effect::Calls    ? "call-argument"
             : N.Does == Effect::Branches ? "branch-condition"
                                          : "side-effect-operand";
    V.Reason = "an event observes other bits";
    V.Before = culpritAt(Logic.Before, Events.Before.Node, Position);
    V.After = culpritAt(Logic.After, Events.After.Node, Position);
    if (Position >= N.NumArgs)
      V.ObservedCell = Position - N.NumArgs;
    return V;
  }
  REGPROOF_ASSERT(First && "the search did not fail");
  return *First;
}

static std::unique_ptr<ProgramCopy> withoutMarkers(const Program &P) {
  return splice(P, plainPaths(P), {[](const Node &N) { return N.isMarker(); }});
}

Verdict diagnose(const Search &Failed, Solver &Z3,
                 std::optional<MemoryWindow> RefuteIn) {
  Verdict V = explainSearch(Failed, Z3, RefuteIn);
  const Rules &Logic = Failed.rules();
  auto HasMarkers = [&](const EventMismatch &M) {
    return any_of(ArrayRef{&Logic.Before.program(), &Logic.After.program()},
                  [&](const Program *P) {
                    return any_of(P->events(M.Segment), [&](const Event &E) {
                      return P->Terms[E.Id].isMarker();
                    });
                  });
  };
  if (V.Is == Verdict::Refuted || !RefuteIn ||
      none_of(Logic.Pairs.mismatches(), HasMarkers))
    return V;

  // Markers that do not pair must not hide a difference in the other events.
  auto Old = withoutMarkers(Logic.Before.program());
  auto New = withoutMarkers(Logic.After.program());
  std::optional<Product> Plain =
      Product::make(*Old->Connected, *New->Connected);
  REGPROOF_ASSERT(Plain && "dropping markers changed the shape");
  Search Again(*Plain);
  if (!Again.succeeded())
    if (Verdict Other = explainSearch(Again, Z3, RefuteIn);
        Other.Is == Verdict::Refuted)
      return Other;
  return V;
}

/// The rule and the clause for a requirement that the search leaves to the
/// checker.
static std::pair<StringRef, StringRef> describe(Requirement Unmet) {
  switch (Unmet) {
  case Requirement::ObjectFits:
  case Requirement::ObjectsApart:
    return {"frame",
            "a stack object is smaller, less aligned or of another kind"};
  case Requirement::NoNewFault:
    return {"may-fault", "an access is wider, or needs more alignment"};
  case Requirement::HasOrigin:
    return {"may-fault", "a load or a piece of assembly is new, or runs where "
                         "it did not before"};
  case Requirement::KnownInstruction:
    return {"new-opcode",
            "an instruction that nothing uses is new, and may be illegal"};
  case Requirement::NoNewPromise:
    return {"new-promise", "an instruction has a flag that it did not have"};
  case Requirement::TrueMemoryOperands:
    return {"memory-operand",
            "a memory operand says what it did not say before"};
  case Requirement::UnmarkedIsKept:
    return {"unmarked-load",
            "a load without a memory operand, which may be "
            "volatile, was dropped, repeated, narrowed, moved or overtaken"};
  case Requirement::PickIsUnique:
    return {"undefined-read-twice",
            "an instruction read undefined bits once, and what replaces it may "
            "find two values there"};
  default:
    return {"certificate", "the checker did not accept what the search found"};
  }
}

/// Whether the address of a load, or a term just below it, has bits that pass
/// \p Test.
static bool addressHas(Flow &F, NodeId Id, function_ref<bool(Piece)> Test,
                       unsigned Depth = 2) {
  SmallVector<Piece> Inputs, Frozen;
  for (unsigned I : seq<unsigned>(F.terms()[Id].NumArgs))
    F.resolveArg(Id, I, Inputs);
  return any_of(Inputs, [&](Piece P) {
    Op Kind = F.terms()[P.Node].Kind;
    // What is loaded may have been stored as undefined.
    if (Kind == Op::Load)
      return Test(P);
    if (Kind != Op::Freeze)
      return Depth && isExact(Kind) && addressHas(F, P.Node, Test, Depth - 1);
    Frozen.clear();
    F.resolveFrozen(P, Frozen);
    return any_of(Frozen, Test);
  });
}

/// Whether After loads from an address that nothing has defined, where Before
/// has no such load.
static bool loadsFromAnywhere(const Rules &Logic, NodeId Id) {
  Node N = Logic.After.terms()[Id];
  auto IsNowhere = [](Flow &F, NodeId Load) {
    return F.terms()[Load].Loads && addressHas(F, Load, [&](Piece P) {
             return F.terms()[P.Node].Kind == Op::Undefined;
           });
  };
  const Program &Old = Logic.Before.program();
  return N.Kind == Op::Load && IsNowhere(Logic.After, Id) &&
         none_of(seq(Old.Segments.back().EndNode),
                 [&](NodeId B) { return IsNowhere(Logic.Before, B); }) &&
         none_of(Old.nodes(N.Segment), [&](NodeId B) {
           return Logic.Before.terms()[B].Loads &&
                  addressHas(Logic.Before, B, [](Piece) { return true; });
         });
}

Verdict explainRejection(const Search &Found, const Rejection &R, Solver &Z3,
                         std::optional<MemoryWindow> RefuteIn) {
  const Rules &Logic = Found.rules();
  auto [Rule, Clause] = describe(R.Unmet);
  Verdict V{Verdict::Unknown, Rule, Clause, culpritAt(Logic.Before, R.Before),
            culpritAt(Logic.After, R.After)};
  if (RefuteIn && R.Unmet == Requirement::HasOrigin &&
      loadsFromAnywhere(Logic, R.After))
    V.Witness = Refuter(Logic, Z3, *RefuteIn)
                    .reach(Logic.After.terms()[R.After].Segment);
  if (V.Witness) {
    V.Is = Verdict::Refuted;
    V.Reason = "a load newly has an undefined address, and so may fault";
  }
  return V;
}

} // namespace regproof::prover
