#include "prover/smt/Conditions.h"
#include "prover/recast/Lifetimes.h"
#include "prover/smt/Formula.h"

using namespace llvm;

namespace regproof::prover {

namespace {

enum Family : uint8_t { Induction, Events, Memory, Faults, Frame, NumFamilies };
constexpr StringLiteral FamilyNames[] = {"induction", "events", "memory",
                                         "faults", "frame"};

/// Of a position among events, a count of bits or a node.
constexpr unsigned IndexWidth = 32;

class Conditions {
public:
  Conditions(const Product &Programs, const Certificate &Proof, Solver &Z3)
      : Programs(Programs), Old(Programs.Before.program()),
        New(Programs.After.program()), Proof(Proof), Claims(Proof.Claims),
        Z3(Z3) {}
  bool areValid();

private:
  using Pieces = SmallVector<Piece, 4>;

  Formula formula() { return {Programs, Proof, Claims, Z3}; }
  Term index(uint64_t Number) { return Z3.number(Number, IndexWidth); }
  Term both(Term A, Term B) { return Z3.binary(Solver::And, A, B); }
  Term below(Term A, Term B) { return Z3.binary(Solver::Below, A, B); }
  Term equal(Term A, Term B) { return Z3.binary(Solver::Equal, A, B); }
  Term lookUp(ArrayRef<uint64_t> Table, Term Key);
  void forbid(Family In, Term Violation) {
    Violations[In].push_back(Violation);
  }
  void demand(Family In, bool Fact) { forbid(In, Z3.number(!Fact, 1)); }
  void demandRefined(Family In, ArrayRef<Piece> B, ArrayRef<Piece> A);

  void addFrame();
  void addAccess(NodeId B, NodeId A);
  void addEvents(SegmentId S);
  void addFarMove(NodeId B, NodeId A);
  void addMemory(SegmentId S, ArrayRef<Relation> Loads);
  void addKeptLoads(SegmentId S, ArrayRef<Relation> Loads);
  void addJoin(Relation R);
  void addPick(Relation R);
  void addClaim(const Claim &C);

  const Product &Programs;
  const Program &Old, &New;
  const Certificate &Proof;
  ClaimIndex Claims;
  Solver &Z3;
  /// Each must be unsatisfiable.
  std::array<std::vector<Term>, NumFamilies> Violations;
  DenseMap<NodeId, SmallVector<Relation, 2>> Picks;
  /// By instruction of After: the memory operands that follow from Before's.
  DenseMap<InstrId, uint64_t> Implied;
};

} // namespace

Term Conditions::lookUp(ArrayRef<uint64_t> Table, Term Key) {
  Term Found = index(NoId);
  for (auto [At, Entry] : enumerate(Table))
    Found = Z3.select(equal(Key, index(At)), index(Entry), Found);
  return Found;
}

void Conditions::demandRefined(Family In, ArrayRef<Piece> B,
                               ArrayRef<Piece> A) {
  Formula F = formula();
  Formula::Masked Wanted = F.encode(BeforeSide, B);
  forbid(In, F.violates(F.refines(Wanted, F.encode(AfterSide, A))));
}

/// Speaks of one byte of one of After's objects, whichever that is.
void Conditions::addFrame() {
  // Wide enough that no sum overflows.
  constexpr unsigned Width = 66;
  auto Number = [&](uint64_t N) { return Z3.number(N, Width); };
  auto IsAligned = [&](Term Address, uint64_t Alignment) {
    return equal(both(Address, Number(Alignment - 1)), Number(0));
  };
  Term Base = Z3.apply("base", Width), Byte = Z3.apply("byte", Width);
  SmallVector<std::pair<unsigned, Term>> Takers;
  Term Home = Z3.apply("home", IndexWidth);
  std::optional<Lifetimes> Lives;
  for (auto [Index, At] : enumerate(Programs.Frame)) {
    const LocalObject &Object = Programs.Original.Frame[Index];
    if (!Object.IsUsed || At.Object >= New.Frame.size())
      continue;
    const LocalObject &Host = New.Frame[At.Object];
    auto End = [&](uint64_t Size) {
      return Z3.binary(Solver::Add, Number(At.Offset), Number(Size));
    };
    demand(Frame, Object.Kind == Host.Kind);
    forbid(Frame, below(Number(Host.Size), End(Object.Size)));
    forbid(Frame,
           both(IsAligned(Z3.binary(Solver::Add, Base, Number(Host.Skew)),
                          Host.Alignment),
                Z3.invert(IsAligned(Z3.binary(Solver::Add, Base,
                                              Number(At.Offset + Object.Skew)),
                                    Object.Alignment))));
    Term Takes =
        both(equal(Home, index(At.Object)),
             both(Z3.invert(below(Byte, Number(At.Offset))),
                  below(Byte, End(std::max<uint64_t>(Object.Size, 1)))));
    for (auto [Other, AlsoTakes] : Takers) {
      if (Programs.Frame[Other].Object != At.Object)
        continue;
      if (!Lives)
        Lives.emplace(Programs.Original);
      if (Lives->overlap(Index, Other))
        forbid(Frame, both(Takes, AlsoTakes));
    }
    Takers.emplace_back(Index, Takes);
  }
}

/// Given that two nodes have one address, After's faults only if Before's does,
/// and promises no more.
void Conditions::addAccess(NodeId B, NodeId A) {
  Node NB = Old.Terms[B], NA = New.Terms[A];
  demand(Faults, (NA.ownPromises() | NB.Promises) == NB.Promises);
  if (NA.ownPromises() && isExact(NA.Kind))
    demand(Faults, NA.Width == NB.Width);
  if (NA.Kind == Op::Load || NA.Kind == Op::Store) {
    Term Bit = Z3.apply("bit", IndexWidth);
    forbid(Faults, both(below(Bit, index(NA.Width)),
                        Z3.invert(below(Bit, index(NB.Width)))));
  }
  auto IsAligned = [&](unsigned Bytes) {
    return equal(both(Z3.apply("address", IndexWidth), index(Bytes - 1)),
                 index(0));
  };
  if (NA.NeededAlignment > 1)
    forbid(Faults, both(IsAligned(NB.KnownAlignment),
                        Z3.invert(IsAligned(NA.NeededAlignment))));
  if (!NA.touchesMemory())
    return;
  std::optional<uint64_t> Follow =
      Old.Memory->imply(NB, *New.Memory, NA, Programs.hosts());
  demand(Faults, Follow.has_value());
  Implied[NA.Origin] |= Follow.value_or(0);
}

void Conditions::addEvents(SegmentId S) {
  ArrayRef From = Old.events(S), To = New.events(S);
  SmallVector<uint64_t> Positions;
  for (Partner With :
       ArrayRef(Proof.Partners).slice(New.Segments[S].FirstEvent, To.size()))
    Positions.push_back(With.Position);
  // A map onto as many events is one to one.
  demand(Events, From.size() == To.size());
  Term Any = Z3.apply("event", IndexWidth);
  Term IsLeftOut = below(Any, index(From.size()));
  for (uint64_t Position : Positions)
    IsLeftOut = both(IsLeftOut, Z3.differ(Any, index(Position)));
  forbid(Events, IsLeftOut);

  auto Successor = [&](const Program &P) {
    return lookUp(to_vector_of<uint64_t>(P.Segments[S].Decision),
                  Z3.apply("conditions", IndexWidth));
  };
  forbid(Events, Z3.differ(Successor(Old), Successor(New)));

  for (auto [E, Position] : zip(To, Positions)) {
    NodeId B = From[Position].Id, A = E.Id;
    Formula F = formula();
    Term Wanted = F.result(BeforeSide, B, 64);
    forbid(Events, F.violates(equal(Wanted, F.result(AfterSide, A, 64))));
    addAccess(B, A);
    for (ArrayRef<Observed> List : {Old.observed(B), New.observed(A)})
      for (const Observed &Place : List) {
        Pieces OldBits, NewBits;
        if (Programs.Before.resolveObserved(B, Place, OldBits) &&
            Programs.After.resolveObserved(A, Place, NewBits))
          demandRefined(Events, OldBits, NewBits);
        else
          demand(Events, false);
      }
  }
}

/// For a load that passes more than stores, the model says what it may pass.
void Conditions::addFarMove(NodeId B, NodeId A) {
  Flow &Code = Programs.Before;
  Node NB = Old.Terms[B], NA = New.Terms[A];
  bool Sinks = Code.dominators().dominates(NB.Segment, NA.Segment);
  if (NA.Segment != NB.Segment)
    demand(Memory, !NB.isUnmarkedLoad() &&
                       Code.mayPassBetween(B, Sinks ? NB.Segment : NA.Segment,
                                           Sinks ? NA.Segment : NB.Segment));
  for (SegmentId S : {NB.Segment, NA.Segment})
    for (unsigned At : seq(New.Segments[S].NumEvents)) {
      unsigned Position =
          Proof.Partners[New.Segments[S].FirstEvent + At].Position;
      bool WasAbove = S == NB.Segment ? Position < NB.Clock : !Sinks;
      bool IsAbove = S == NA.Segment ? At < NA.Clock : Sinks;
      if (WasAbove != IsAbove)
        demand(Memory, Code.mayPass(B, Old.events(S)[Position].Id));
    }
}

/// Speaks of one byte, whichever that is. Any event but a plain store may read
/// and write it. \p Loads are the claims on Before's loads in \p S.
void Conditions::addMemory(SegmentId S, ArrayRef<Relation> Loads) {
  ArrayRef From = Old.events(S);
  SmallVector<NodeId> Order;
  for (unsigned At : seq(New.Segments[S].NumEvents))
    Order.push_back(
        From[Proof.Partners[New.Segments[S].FirstEvent + At].Position].Id);
  auto Touches = [&](NodeId B) {
    return isEvent(Old.Terms[B].Does) && Old.Terms[B].Does != Effect::Stores
               ? Z3.number(1, 1)
               : Z3.apply("touches" + Twine(B), 1);
  };
  auto LastWriters = [&](auto &&Writers) {
    SmallVector<Term> After{index(NoId)};
    for (NodeId B : Writers)
      After.push_back(Z3.select(Touches(B), index(B), After.back()));
    return After;
  };
  auto OldWriter =
      LastWriters(map_range(From, [](const Event &E) { return E.Id; }));
  auto NewWriter = LastWriters(Order);

  // Only where two accesses have changed places is it worth asking the model.
  auto Separate = [&](NodeId B, unsigned NewClock, Term Known) {
    for (auto [Clock, Other] : enumerate(Order))
      if (Other != B && (Clock < NewClock) != (Other < B) &&
          Old.Terms[Other].Does == Effect::Stores &&
          Old.Terms[B].Does <= Effect::Stores &&
          !Programs.Before.mayAlias(Other, B))
        Known = both(Known, Z3.invert(both(Touches(B), Touches(Other))));
    return Known;
  };
  Term Known = Z3.number(1, 1);
  if (!is_sorted(Order))
    for (auto [Clock, B] : enumerate(Order))
      Known = Separate(B, Clock, Known);
  auto SeesTheSame = [&](NodeId B, unsigned NewClock, Term Given) {
    Term Wanted = OldWriter[Old.Terms[B].Clock], Found = NewWriter[NewClock];
    forbid(Memory, both(both(Given, Touches(B)), Z3.differ(Wanted, Found)));
  };
  for (auto [Clock, B] : enumerate(Order))
    SeesTheSame(B, Clock, Known);
  for (auto [B, A] : Loads) {
    const Node &NA = New.Terms[A.Node];
    demand(Memory,
           NA.Does == Effect::Reads && !Old.Terms[B.Node].IsConditional);
    if (NA.Segment != S || any_of(enumerate(Order), [&](auto Passed) {
          return Old.Terms[Passed.value()].Does != Effect::Stores &&
                 (Passed.index() < NA.Clock) != (Passed.value() < B.Node);
        }))
      addFarMove(B.Node, A.Node);
    else
      SeesTheSame(B.Node, NA.Clock, Separate(B.Node, NA.Clock, Known));
  }
  forbid(Memory, both(Known, Z3.differ(OldWriter.back(), NewWriter.back())));
}

/// Loads that may be volatile map one to one and in order, and no later load
/// rises above them.
void Conditions::addKeptLoads(SegmentId S, ArrayRef<Relation> Loads) {
  Term First = Z3.apply("first", IndexWidth),
       Second = Z3.apply("second", IndexWidth);
  Term ToFirst = Z3.apply("to-first", IndexWidth);
  Term ToSecond = Z3.apply("to-second", IndexWidth);
  auto Maps = [&](Term B, Term A) {
    Term Any = Z3.number(0, 1);
    for (auto [From, To] : Loads)
      if (Old.Terms[From.Node].isUnmarkedLoad())
        Any = Z3.binary(
            Solver::Or, Any,
            both(equal(B, index(From.Node)), equal(A, index(To.Node))));
    return Any;
  };
  forbid(Memory,
         both(both(Maps(First, ToFirst), Maps(Second, ToSecond)),
              Z3.differ(below(First, Second), below(ToFirst, ToSecond))));
  Term IsKept = Maps(First, ToFirst);
  for (auto [From, To] : Loads)
    if (New.Terms[To.Node].Segment == S)
      forbid(Memory, both(IsKept, both(below(First, index(From.Node)),
                                       below(index(To.Node), ToFirst))));
  for (NodeId B : Old.nodes(S))
    if (Old.Terms[B].isUnmarkedLoad())
      demand(Memory, any_of(Loads, [&](Relation R) {
               return R.Before.Node == B &&
                      New.Terms[R.After.Node].Width == Old.Terms[B].Width;
             }));
}

void Conditions::addJoin(Relation R) {
  Node B = Old.Terms[R.Before.Node], A = New.Terms[R.After.Node];
  auto IsPhiOf = [](const Node &N, SegmentId S) {
    return N.Kind == Op::Phi && N.Segment == S;
  };
  for (SegmentId Join : {B.Segment, A.Segment}) {
    if (!(IsPhiOf(B, Join) || IsPhiOf(A, Join)) ||
        !(IsPhiOf(B, Join) ||
          Programs.Before.isFixedAbove(R.Before.Node, Join)) ||
        !(IsPhiOf(A, Join) || Programs.After.isFixedAbove(R.After.Node, Join)))
      continue;
    for (SegmentId Pred : Old.Segments[Join].Preds) {
      Pieces OldBits, NewBits;
      Programs.Before.resolveEdge(R.Before, Pred, Join, OldBits);
      Programs.After.resolveEdge(R.After, Pred, Join, NewBits);
      demandRefined(Induction, OldBits, NewBits);
    }
    return;
  }
  demand(Induction, false);
}

void Conditions::addPick(Relation R) {
  Pieces Frozen;
  Programs.Before.resolveFrozen(R.Before, Frozen);
  demandRefined(Induction, Frozen, R.After);
  Formula F = formula();
  forbid(Induction, Z3.differ(F.encode(AfterSide, R.After).Defined,
                              Z3.number(APInt::getAllOnes(R.After.Width))));
  Node A = New.Terms[R.After.Node];
  demand(Induction, A.Kind <= Op::Symbol ||
                        Programs.After.dominators().dominates(
                            A.Segment, Old.Terms[R.Before.Node].Segment));

  for (Relation Other : Picks[R.Before.Node]) {
    unsigned Begin = std::max(R.Before.Offset, Other.Before.Offset);
    unsigned End = std::min(R.Before.Offset + R.Before.Width,
                            Other.Before.Offset + Other.Before.Width);
    auto Picked = [&](Relation By) {
      return F
          .encode(AfterSide,
                  By.After.slice(Begin - By.Before.Offset, End - Begin))
          .Bits;
    };
    if (Begin < End)
      forbid(Induction, Z3.differ(Picked(R), Picked(Other)));
  }
  Picks[R.Before.Node].push_back(R);
}

void Conditions::addClaim(const Claim &C) {
  auto [B, A] = C.Holds;
  Formula F = formula();
  switch (C.By) {
  case Reason::Operation:
  case Reason::Commuted: {
    auto Result = [&](Side Of, Piece P) {
      const Node &N = Programs[Of].terms()[P.Node];
      unsigned Width = P.Width           ? P.Offset + P.Width
                       : isExact(N.Kind) ? N.Width
                                         : 64;
      return Z3.extract(F.result(Of, P.Node, Width), P.Offset,
                        Width - P.Offset);
    };
    Term Wanted = Result(BeforeSide, B), Given = Result(AfterSide, A);
    unsigned Width = std::min(Z3.width(Wanted), Z3.width(Given));
    forbid(Induction, F.violates(equal(Z3.extract(Wanted, 0, Width),
                                       Z3.extract(Given, 0, Width))));
    return addAccess(B.Node, A.Node);
  }
  case Reason::Pick:
    return addPick(C.Holds);
  case Reason::Thaw: {
    Pieces Frozen;
    Programs.After.resolveFrozen(A, Frozen);
    return demandRefined(Induction, B, Frozen);
  }
  case Reason::Join:
    return addJoin(C.Holds);
  case Reason::Algebra:
    return forbid(Induction, F.violatesIdentity(C));
  }
}

bool Conditions::areValid() {
  addFrame();
  std::vector<SmallVector<Relation, 0>> Loads(Old.Segments.size());
  // The nodes of After that Before has run, and the segments that go on to run
  // them.
  DenseSet<NodeId> Computed;
  DenseSet<std::pair<NodeId, SegmentId>> Anticipated;
  for (const Claim &C : Proof.Claims) {
    addClaim(C);
    if (C.By != Reason::Operation && C.By != Reason::Commuted)
      continue;
    const Node &B = Old.Terms[C.Holds.Before.Node];
    NodeId A = C.Holds.After.Node;
    if (Programs.Before.maySpeculate(C.Holds.Before.Node) ||
        Programs.Before.dominators().dominates(B.Segment, New.Terms[A].Segment))
      Computed.insert(A);
    Anticipated.insert({A, B.Segment});
    if (B.Does == Effect::Reads)
      Loads[B.Segment].push_back(C.Holds);
    else if (B.Does == Effect::None &&
             !Programs.Before.isFreeAt(C.Holds.Before.Node, New.Terms[A]))
      addFarMove(C.Holds.Before.Node, A);
  }
  DenseSet<uint64_t> Labels;
  for (NodeId B : seq(Old.Terms.size()))
    if (Old.Terms[B].Kind == Op::Apply)
      Labels.insert(Old.Terms[B].Payload);
  for (auto [S, Own] : enumerate(Loads)) {
    addEvents(S);
    addMemory(S, Own);
    addKeptLoads(S, Own);
    for (NodeId A : New.nodes(S))
      if (New.Terms[A].needsOrigin())
        demand(Faults, Computed.contains(A) ||
                           (!Old.Segments[S].Succs.empty() &&
                            all_of(Old.Segments[S].Succs, [&](SegmentId Next) {
                              return Anticipated.contains({A, Next});
                            })));
      else if (New.Terms[A].IsInstruction)
        demand(Faults, Labels.contains(New.Terms[A].Payload));
  }

  for (auto [Instr, Positions] : Implied)
    demand(Faults, Positions == New.claimedPositions(Instr));

  // Starting a query costs more than deciding most conditions.
  constexpr unsigned BatchSize = 16;
  for (auto [Name, List] : zip(FamilyNames, Violations)) {
    DenseSet<Term> Seen{Z3.number(0, 1)};
    erase_if(List,
             [&](Term Violation) { return !Seen.insert(Violation).second; });
    for (ArrayRef Rest = List; !Rest.empty();) {
      ArrayRef Batch = Rest.take_front(BatchSize);
      Rest = Rest.drop_front(Batch.size());
      Term Any = Z3.number(0, 1);
      for (Term Violation : Batch)
        Any = Z3.binary(Solver::Or, Any, Violation);
      Answer Result = Z3.check(Name, Any);
      if (Result == Answer::Sat ||
          (Result == Answer::Unknown && any_of(Batch, [&](Term Violation) {
             return Z3.check(Name, Violation) != Answer::Unsat;
           })))
        return false;
    }
  }
  return true;
}

bool satisfiesConditions(const Product &Programs, const Certificate &Proof,
                         Solver &Z3) {
  return isWellFormed(Proof, Programs.Before.program(),
                      Programs.After.program()) &&
         Conditions(Programs, Proof, Z3).areValid();
}

} // namespace regproof::prover
