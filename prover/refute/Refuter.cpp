#include "prover/refute/Refuter.h"
#include "prover/refute/Blame.h"
#include "prover/refute/Hinge.h"
#include <random>
#include <set>

using namespace llvm;

namespace regproof::prover {

constexpr unsigned MaxQueries = 32;
/// How many nodes a thorough search traces, and how many times fewer another.
constexpr unsigned MaxNodesPerPath = 20'000, MaxNodes = 100'000, QuickShare = 8;
/// Z3's steps times the operations compared, since a step takes longer on a
/// larger formula.
constexpr uint64_t MaxWork = 2'000'000'000;
/// How often a path may go round one loop, besides once for each waypoint. One
/// with a counter gets more.
constexpr unsigned MaxRounds = 4, MaxCountedRounds = 130;

/// A value that comes round a loop differs only on the second arrival.
constexpr unsigned MaxArrivals = 2;
constexpr unsigned WordsPerField = fieldOffset(1) / 64;

namespace {
/// How one path to an event is chosen.
struct Route {
  /// How often a branch is taken at random, and not the shortest way.
  unsigned StraysPercent;
  /// Waypoints that constants rule out must not hide other paths.
  bool HeedsWaypoints;
};
} // namespace
constexpr Route Routes[] = {{0, true},  {25, true},  {50, false},
                            {75, true}, {100, true}, {100, false}};

/// By segment: the fewest edges to \p Target through segments whose events are
/// paired, or NoId.
static std::vector<unsigned> distancesTo(const Rules &Logic, SegmentId Target) {
  ArrayRef Segments = Logic.Before.program().Segments;
  std::vector<unsigned> Distance(Segments.size(), NoId);
  Distance[Target] = 0;
  SmallVector<SegmentId> Queue{Target};
  for (unsigned I = 0; I != Queue.size(); ++I)
    for (SegmentId Pred : Segments[Queue[I]].Preds)
      if (Distance[Pred] == NoId && Logic.Pairs.isPaired(Pred)) {
        Distance[Pred] = Distance[Queue[I]] + 1;
        Queue.push_back(Pred);
      }
  return Distance;
}

/// The nodes that \p Roots depend on.
static BitVector coneOf(const Graph &G, ArrayRef<Value> Roots) {
  BitVector Cone(G.size());
  auto Mark = [&](ArrayRef<Value> Values) {
    for (Value V : Values)
      for (Piece P : G.pieces(V))
        Cone.set(P.Node);
  };
  Mark(Roots);
  for (NodeId N : reverse(seq(G.size())))
    if (Cone[N])
      Mark(G.args(N));
  return Cone;
}

std::optional<Counterexample> Refuter::explore(ArrayRef<SegmentId> Waypoints,
                                               Finisher Finish) {
  ArrayRef Segments = Logic.Before.program().Segments;
  std::set<std::vector<SegmentId>> Tried;
  std::mt19937 Random;
  unsigned Most = MaxNodes / (IsThorough ? 1 : QuickShare);
  for (Route By : Routes) {
    if (Queries >= MaxQueries || NodesTraced >= Most || Z3.isExhausted())
      break;
    Trace T(Logic, Z3);
    ArrayRef Ahead = By.HeedsWaypoints ? Waypoints : Waypoints.take_back();
    std::vector<unsigned> Distance = distancesTo(Logic, Ahead.front());
    DenseSet<Term> Excluded;
    unsigned Arrivals = 0;
    DenseMap<SegmentId, unsigned> Visits;
    unsigned Rounds = MaxRounds + Waypoints.size();
    for (SegmentId S = 0; Distance[S] != NoId && ++Visits[S] <= Rounds &&
                          T.terms().size() + T.path().size() <
                              std::min(MaxNodesPerPath, Most / 2);) {
      T.run(S);
      while (S == Ahead.front() && Ahead.size() > 1) {
        Ahead = Ahead.drop_front();
        Distance = distancesTo(Logic, Ahead.front());
        // One visit serves two waypoints only if the second is the event.
        if (Ahead.size() > 1)
          break;
      }
      if (S == Waypoints.back() && Ahead.size() == 1) {
        if (Tried.insert(T.path().vec()).second)
          if (std::optional<Counterexample> Found = Finish(T))
            return Found;
        if (++Arrivals == MaxArrivals)
          break;
      }
      if (!Logic.Pairs.isPaired(S))
        break;

      SmallVector<std::pair<unsigned, Term>, 2> Open;
      for (auto [Index, Succ] : enumerate(Segments[S].Succs)) {
        Term Condition = T.leavesBy(Index);
        std::optional<APInt> Decided = Z3.asNumber(Condition);
        if (!Excluded.contains(Condition) && !(Decided && Decided->isZero()))
          Open.push_back({Succ, Condition});
      }
      if (Open.empty())
        break;
      auto Next = *min_element(Open, [&](auto &A, auto &B) {
        return Distance[A.first] < Distance[B.first];
      });
      if (auto Other = Open[Random() % Open.size()];
          Distance[Other.first] != NoId && Random() % 100 < By.StraysPercent)
        Next = Other;
      for (auto [Succ, Condition] : Open)
        if (Condition != Next.second)
          Excluded.insert(Condition);
      if (Segments[S].Succs.size() > 1 && Z3.asNumber(Next.second) &&
          T.testsAnew())
        Rounds = std::min(Rounds + 1, MaxCountedRounds);
      T.assume(Next.second);
      S = Next.first;
    }
    NodesTraced += T.terms().size() + T.path().size();
  }
  return std::nullopt;
}

/// Reads from the model the inputs that \p Roots depend on.
static void readInputs(Trace &T, Solver &Z3, SmallVector<Value> Roots,
                       Counterexample &Found) {
  const Graph &G = T.terms();
  for (BitVector Cone = coneOf(G, Roots); NodeId N : Cone.set_bits())
    append_range(Roots, G.args(N));
  for (Value V : Roots)
    for (Piece P : G.pieces(V)) {
      const Node &N = G[P.Node];
      unsigned Last = P.Offset + P.Width - 1;
      bool IsLoad = N.Kind == Op::Load && !T[P.Node].Version;
      if (N.Kind == Op::Entry)
        for (unsigned Word : seq_inclusive(P.Offset / 64, Last / 64))
          Found.Inputs[{Word / WordsPerField, Word % WordsPerField}] =
              Z3.valueOf(T.word(P.Node, Word)).getZExtValue();
      if (N.Kind == Op::Load)
        for (unsigned Byte : seq_inclusive(P.Offset / 8, Last / 8))
          Found.Memory.try_emplace(
              Z3.valueOf(T[P.Node].Args[0]).getZExtValue() + Byte,
              Z3.valueOf(T.encode(Piece{P.Node, Byte * 8, 8})).getZExtValue());
      Found.IsTestable &= !P.OnlyZeros && N.Kind != Op::Undefined &&
                          N.Kind != Op::Symbol && N.Kind != Op::Local &&
                          !isEvent(N.Does);
      Found.IsExact &=
          !P.OnlyZeros && (N.Kind <= Op::Constant || isExact(N.Kind) || IsLoad);
    }
}

/// Z3 counts few steps for breaking products and the arguments of functions
/// into bits, and can take minutes over that.
static bool isTooLarge(Trace &T, ArrayRef<Value> Compared, bool IsThorough) {
  const Graph &G = T.terms();
  SmallVector<Value> Roots(Compared);
  append_range(Roots, T.tested());
  uint64_t Gates = 0, ArgumentBits = 0;
  for (BitVector Cone = coneOf(G, Roots); NodeId N : Cone.set_bits())
    if (isExact(G[N].Kind))
      Gates += G[N].Width * (G[N].Kind == Op::Mul ? G[N].Width : 1);
    else
      for (Value Arg : G.args(N))
        ArgumentBits += Arg.Width;
  return IsThorough ? ArgumentBits > 30'000
                    : ArgumentBits > 2'000 || Gates > 8'000;
}

std::optional<Counterexample> Refuter::solve(Trace &T, Term Goal,
                                             ArrayRef<Value> Compared) {
  SmallVector<Term> Query(T.conditions());
  Query.push_back(Goal);
  BitVector Cone = coneOf(T.terms(), Compared);
  if (unsigned Operations = count_if(Cone.set_bits(), [&](NodeId N) {
        return isExact(T.terms()[N].Kind);
      }))
    Z3.limitSteps(MaxWork / Operations);
  if (++Queries > MaxQueries || isTooLarge(T, Compared, IsThorough) ||
      Z3.check("differ", Query) != Answer::Sat)
    return std::nullopt;

  Counterexample Found{.Path = T.path().vec(),
                       .IsExact = true,
                       .IsTestable = T.tested().empty()};
  if (Window.Size && !T.accessed().empty()) {
    for (Value Accessed : T.accessed()) {
      Term Address = T.encode(Accessed);
      unsigned Width = Z3.width(Address);
      Query.push_back(Z3.binary(
          Solver::Below,
          Z3.binary(Solver::Sub, Address, Z3.number(Window.Begin, Width)),
          Z3.number(Window.Size, Width)));
    }
    // If this query or the next fails, the model before it stands.
    Found.IsExact = Z3.check("differ-in-window", Query) == Answer::Sat;
    size_t InWindow = Query.size();
    for (auto [Accessed, Bits] : zip(T.accessed(), T.alignedBits()))
      if (Bits)
        Query.push_back(Z3.binary(Solver::Equal,
                                  Z3.extract(T.encode(Accessed), 0, Bits),
                                  Z3.number(0, Bits)));
    if (Found.IsExact && Query.size() != InWindow)
      Z3.check("differ-aligned", Query);
  }
  SmallVector<Value> Roots(Compared);
  append_range(Roots, T.tested());
  append_range(Roots, T.accessed());
  readInputs(T, Z3, std::move(Roots), Found);
  return Found;
}

std::optional<Counterexample> Refuter::compare(Trace &T, Value Wanted,
                                               Value Given, bool IsBranch) {
  Graph &G = T.terms();
  Wanted = T.fill(Wanted, Given);
  Term Old = T.encode(Wanted), New = T.encode(Given);
  if (Old == New)
    return std::nullopt;

  Blame Faults(T, Logic);
  APInt Blamed = APInt::getZero(Wanted.Width);
  forEachAligned(G.pieces(Wanted), G.pieces(Given),
                 [&](Piece B, Piece A, unsigned At) {
                   if (B != A && Faults.isFault(B, A))
                     Blamed.setBits(At, At + B.Width);
                   return true;
                 });
  if (Blamed.isZero())
    return std::nullopt;
  // A condition that is always the opposite may be a branch that was inverted
  // in a way that the order of successors did not follow.
  if (IsBranch) {
    const Node &B = G[G.pieces(Wanted)[0].Node],
               &A = G[G.pieces(Given)[0].Node];
    if (A.Kind != Op::Undefined &&
        (B.Kind != A.Kind || B.Payload != A.Payload) &&
        Z3.check("agree", Z3.binary(Solver::Equal, Old, New)) != Answer::Sat)
      return std::nullopt;
  }

  SmallVector<Term> Choices;
  for (BitVector Cone = coneOf(G, Wanted); NodeId N : Cone.set_bits())
    if (T[N].IsChoice)
      for (unsigned Word : seq<unsigned>(divideCeil(G[N].Width, 64)))
        Choices.push_back(T.word(N, Word));
  Term Difference = Z3.binary(Solver::And, Z3.binary(Solver::Xor, Old, New),
                              Z3.number(Blamed));
  std::optional<Counterexample> Found = solve(
      T, Z3.forAll(Choices, Z3.differ(Difference, Z3.number(0, Wanted.Width))),
      {Wanted, Given});
  if (!Found)
    return std::nullopt;

  Found->Before = Z3.valueOf(Old);
  Found->After = Z3.valueOf(New);
  unsigned Lowest = Z3.valueOf(Difference).countr_zero();
  forEachAligned(G.pieces(Wanted), G.pieces(Given),
                 [&](Piece B, Piece, unsigned At) {
                   Found->FirstBit = At;
                   Found->LastBit = At + B.Width - 1;
                   return Found->LastBit < Lowest;
                 });
  return Found;
}

/// Whether After has the very event \p Id in this segment, as often as Before.
/// Stores and strict arithmetic may change places, so their pairing is a guess,
/// and then the guess was wrong.
static bool hasTwin(Trace &T, const Rules &Logic, NodeId Id) {
  const Graph &Old = Logic.Before.terms();
  auto CountIn = [&](Side Of, const Program &P) {
    return count_if(P.events(Old[Id].Segment), [&](const Event &E) {
      const Node &N = P.Terms[E.Id];
      if (N.Kind != Old[Id].Kind || N.Does != Old[Id].Does ||
          N.Payload != Old[Id].Payload || N.NumArgs != Old[Id].NumArgs)
        return false;
      return all_of(zip(Old.args(Id), P.Terms.args(E.Id)), [&](auto Args) {
        Value Wanted = T.valueOf(BeforeSide, std::get<0>(Args));
        Value Given = T.valueOf(Of, std::get<1>(Args));
        return Wanted.Width == Given.Width &&
               T.encode(Of == AfterSide ? T.fill(Wanted, Given) : Wanted) ==
                   T.encode(Given);
      });
    });
  };
  return CountIn(AfterSide, Logic.After.program()) >=
         CountIn(BeforeSide, Logic.Before.program());
}

bool Refuter::mayBeMispaired(Trace &T, NodeId Id, unsigned Position) {
  const Program &Old = Logic.Before.program(), &New = Logic.After.program();
  const Node &B = Old.Terms[Id];
  auto Wanted = [&](unsigned I) {
    return T.valueOf(BeforeSide, Old.Terms.arg(Id, I));
  };
  auto Fits = [&](const Event &E) {
    auto Given = [&](unsigned I) {
      return T.valueOf(AfterSide, New.Terms.arg(E.Id, I));
    };
    const Node &A = New.Terms[E.Id];
    return A.Kind == B.Kind && A.Payload == B.Payload &&
           A.NumArgs == B.NumArgs &&
           T.encode(Wanted(Position)) == T.encode(Given(Position)) &&
           none_of(seq<unsigned>(B.NumArgs), [&](unsigned I) {
             return Wanted(I).Width != Given(I).Width ||
                    compare(T, Wanted(I), Given(I), /*IsBranch=*/false);
           });
  };
  return B.Does == Effect::Stores && any_of(New.events(B.Segment), Fits);
}

std::optional<Counterexample>
Refuter::distinguish(Relation Events, ArrayRef<SegmentId> Waypoints,
                     unsigned &Position) {
  const Program &Old = Logic.Before.program(), &New = Logic.After.program();
  Node B = Old.Terms[Events.Before.Node];
  if (B.commutes() || B.MayPermute)
    return std::nullopt;

  return explore(Waypoints, [&](Trace &T) -> std::optional<Counterexample> {
    if ((B.Does == Effect::Stores || B.MayRaise) &&
        hasTwin(T, Logic, Events.Before.Node))
      return std::nullopt;
    for (Position = 0; Position != B.NumArgs; ++Position) {
      Value Wanted =
          T.valueOf(BeforeSide, Old.Terms.arg(Events.Before.Node, Position));
      Value Given =
          T.valueOf(AfterSide, New.Terms.arg(Events.After.Node, Position));
      if (Wanted.Width != Given.Width)
        continue;
      if (T.encode(Wanted) != T.encode(Given) &&
          mayBeMispaired(T, Events.Before.Node, Position))
        return std::nullopt;
      if (auto Found = compare(T, Wanted, Given, B.Does == Effect::Branches)) {
        Found->IsTestable &= B.Does == Effect::Returns;
        Culprit Reader;
        if (B.Kind == Op::Apply && B.Does == Effect::Stores)
          Reader = {New.Terms[Events.After.Node].Origin,
                    New.Terms.arg(Events.After.Node, Position).Source};
        Found->HangsOn =
            findHinge(T, Logic, Z3, T.fill(Wanted, Given), Given, Reader);
        return Found;
      }
    }

    // By cell: what each side observes, which is the entry value if it never
    // writes the cell.
    std::map<CellId, std::array<Value, 2>> Cells;
    for (Side Of : {BeforeSide, AfterSide}) {
      const Program &P = Of == BeforeSide ? Old : New;
      for (Observed O :
           P.observed((Of == BeforeSide ? Events.Before : Events.After).Node)) {
        std::array<Value, 2> &Both = Cells[O.Cell];
        Both[Of] = T.valueOf(Of, O.Holds);
        if ((Of == BeforeSide ? New : Old).Cells[O.Cell].LastDefinition == NoId)
          Both[1 - Of] =
              T.terms().value(P.initial(O.Cell).slice(O.Offset, O.Holds.Width));
      }
    }
    // Assembly may use the stack, but need not care where its top is.
    if (B.Does == Effect::Other)
      Cells.erase(Old.Stack->StackPointer);
    for (auto [C, Values] : Cells)
      if (Values[0].Width == Values[1].Width)
        if (auto Found = compare(T, Values[0], Values[1], false)) {
          Position = B.NumArgs + C;
          return Found;
        }
    return std::nullopt;
  });
}

std::optional<Counterexample> Refuter::reach(SegmentId Target) {
  return explore(Target, [&](Trace &T) {
    std::optional<Counterexample> Found = solve(T, Z3.number(1, 1), {});
    // A missing access may leave no trace in what a run can see.
    if (Found)
      Found->IsExact = Found->IsTestable = false;
    return Found;
  });
}

} // namespace regproof::prover
