#include "prover/refute/Trace.h"
#include "prover/smt/Encode.h"

using namespace llvm;

namespace regproof::prover {

Trace::Replay::Replay(Flow &Code)
    : Code(Code), Cells(Code.program().Cells.size()),
      Latest(Code.terms().size()), Given(Code.terms().size()) {
  Latest[Graph::ZeroNode] = Graph::ZeroNode;
}

Trace::Trace(const Rules &Logic, Solver &Z3)
    : Logic(Logic), Z3(Z3), Instances(Terms.size()),
      Replays{Replay(Logic.Before), Replay(Logic.After)} {}

NodeId Trace::add(Node N, ArrayRef<Value> Args) {
  Instances.emplace_back();
  return Terms.add(N, Args);
}

Term Trace::word(NodeId Id, unsigned Index) {
  const Node &N = Terms[Id];
  if (N.Kind == Op::Entry)
    return Z3.apply("entry" + Twine(Index), 64);
  if (N.Kind != Op::Apply || isEvent(N.Does))
    return Z3.apply("v" + Twine(Id) + "." + Twine(Index), 64);
  ArrayRef Args = Instances[Id].Args;
  Term Result = Z3.apply("f" + Twine(N.Payload) + "." +
                             Twine(Instances[Id].Version) + "." + Twine(Index),
                         64, Args);
  if (!N.IsIdempotent)
    return Result;
  auto IsZero = [&](Term A) {
    return Z3.binary(Solver::Equal, A, Z3.number(0, Z3.width(A)));
  };
  return Z3.select(IsZero(Args[0]), Z3.number(0, 64),
                   Z3.select(IsZero(Z3.extract(Result, 0, N.Width)),
                             Z3.number(1, 64), Result));
}

Term Trace::encode(Piece P) {
  Term &Known = Encodings[{P.Node, P.Offset, P.Width, P.OnlyZeros}];
  return Known ? Known : Known = encodeAnew(P);
}

Term Trace::encodeAnew(Piece P) {
  const Node &N = Terms[P.Node];
  const Instance &Info = Instances[P.Node];
  Term Bits;
  if (Terms.isConstant(P))
    Bits = Z3.number(Terms.bitsOf(P), P.Width);
  else if (isExact(N.Kind))
    Bits = Z3.extract(Info.Result, P.Offset, P.Width);
  else if (N.Kind == Op::Load && !isEvent(N.Does))
    Bits = encodeWords(Z3, P, 8, [&](unsigned Byte) {
      Term Address = Info.Args[0];
      return Z3.apply(
          "memory" + Twine(Info.Version), 8,
          Z3.binary(Solver::Add, Address, Z3.number(Byte, Z3.width(Address))));
    });
  else
    Bits = encodeWords(Z3, P, 64, [&](unsigned I) { return word(P.Node, I); });
  if (!P.OnlyZeros)
    return Bits;
  return Z3.binary(Solver::And, Bits, encodeWords(Z3, P, 64, [&](unsigned I) {
                     return Z3.apply("kept" + Twine(P.Node) + "." + Twine(I),
                                     64);
                   }));
}

Term Trace::encode(Value V) {
  SmallVector<Term, 4> Parts;
  for (Piece P : Terms.pieces(V))
    Parts.push_back(encode(P));
  return Z3.concat(Parts);
}

static bool passesOn(const Node &N) {
  return N.Kind == Op::Freeze || N.IsUnsure;
}

Value Trace::valueOf(Side Of, Value V) {
  Replay &M = Replays[Of];
  SmallVector<Piece, 4> List;
  for (Piece P : M.Code.terms().pieces(V)) {
    unsigned Begin = List.size();
    if (const Node &N = M.Code.terms()[P.Node];
        N.Kind == Op::Incoming || passesOn(N))
      Terms.slice(M.Given[P.Node], P.Offset, P.Width, List);
    else
      List.push_back({M.Latest[P.Node], P.Offset, P.Width});
    for (Piece &New : drop_begin(List, Begin))
      New.OnlyZeros |= P.OnlyZeros;
  }
  return Terms.value(List);
}

bool Trace::isDefined(Value V) const {
  return none_of(Terms.pieces(V), [&](Piece P) {
    return P.OnlyZeros || Terms[P.Node].Kind == Op::Undefined;
  });
}

Value Trace::fill(Value Wanted, Value Given) {
  SmallVector<Piece, 4> List;
  forEachAligned(
      to_vector(Terms.pieces(Wanted)), to_vector(Terms.pieces(Given)),
      [&](Piece B, Piece A, unsigned) {
        // Bits that are zero only by chance promise nothing.
        List.push_back(B.OnlyZeros || Terms[B.Node].Kind == Op::Undefined ? A
                                                                          : B);
        return true;
      });
  return Terms.value(List);
}

/// How many fewer operations like \p N After has in \p S.
int Trace::goneFrom(SegmentId S, const Node &N) const {
  auto CountIn = [&](const Program &P) {
    return count_if(P.nodes(S), [&](NodeId Id) {
      return P.Terms[Id].Kind == N.Kind && P.Terms[Id].Payload == N.Payload;
    });
  };
  return CountIn(Logic.Before.program()) - CountIn(Logic.After.program());
}

/// One such operation may then leave a segment as another enters it.
bool Trace::movesBetweenSegments(const Node &N) {
  auto [Known, IsNew] = Moving.try_emplace({unsigned(N.Kind), N.Payload});
  if (IsNew) {
    bool Leaves = false, Enters = false;
    for (SegmentId S : seq<SegmentId>(Logic.Before.program().Segments.size())) {
      int Gone = goneFrom(S, N);
      Leaves |= Gone > 0;
      Enters |= Gone < 0;
    }
    Known->second = Leaves && Enters;
  }
  return Known->second;
}

/// Replaces the undefined bits in the arguments of Before's node \p Id.
void Trace::settleUndefined(NodeId Id, SmallVectorImpl<Value> &Args) {
  const Graph &Old = Logic.Before.terms(), &New = Logic.After.terms();
  const Node &B = Old[Id];
  const Segment &Other = Logic.After.program().Segments[B.Segment];
  // The best candidate differs in the fewest arguments. It may differ in none
  // if the true partner might be another instruction, or in another segment.
  int Gone = goneFrom(B.Segment, B);
  bool HasAsMany = !Gone;
  unsigned Fewest = HasAsMany && !isExact(B.Kind) && !B.MayPermute ? NoId : 1;
  // Arguments that are all undefined fit any candidate, so they point to none.
  // Nor does a fit tell anything if the true partner may have sunk.
  if (Gone > 0 || movesBetweenSegments(B) ||
      (!HasAsMany && all_of(Args, [&](Value Arg) {
        return all_of(Terms.pieces(Arg), [&](Piece P) {
          return Terms[P.Node].Kind == Op::Undefined;
        });
      })))
    Fewest = 0;
  NodeId Best = NoId;
  bool IsTied = false;
  SmallVector<Value, 4> Settled;
  for (NodeId A :
       seq(Other.FirstNode, Fewest ? Other.EndNode : Other.FirstNode)) {
    if (New[A].Kind != B.Kind || New[A].Payload != B.Payload ||
        New[A].NumArgs != B.NumArgs || is_contained(Taken, A))
      continue;
    for (bool Commuted : seq(1 + B.commutes())) {
      SmallVector<Value, 4> Filled;
      unsigned Different = 0;
      for (auto [I, Wanted] : enumerate(Args)) {
        Value Given =
            valueOf(AfterSide, New.arg(A, Commuted ? B.swapped(I) : I));
        if (Given.Width != Wanted.Width || Different > Fewest)
          break;
        Filled.push_back(fill(Wanted, Given));
        Different += Terms.pieces(Filled.back()) != Terms.pieces(Given) &&
                     encode(Filled.back()) != encode(Given);
      }
      if (Filled.size() != Args.size())
        continue;
      if (Different < Fewest) {
        std::tie(Fewest, Best, Settled) = std::tie(Different, A, Filled);
        IsTied = false;
      } else if (Different == Fewest && Best != NoId && Best != A) {
        IsTied |= !std::ranges::equal(Filled, Settled, [&](Value X, Value Y) {
          return encode(X) == encode(Y);
        });
      }
    }
  }
  if (Best != NoId && !IsTied) {
    Taken.push_back(Best);
    Args = Settled;
    return;
  }

  for (Value &Arg : Args) {
    NodeId Choice = add({.Kind = Op::Symbol, .Width = Arg.Width});
    Instances[Choice].IsChoice = true;
    Arg = fill(Arg, Terms.value({Choice, 0, Arg.Width}));
  }
}

/// What a tree of commuting instruction \p N combines, in order. The
/// instruction may be associative too. \p Keys stand for \p Args.
SmallVector<uint64_t, 0> Trace::factorsOf(const Node &N, ArrayRef<Value> Args,
                                          ArrayRef<uint64_t> Keys) const {
  constexpr unsigned MaxFactors = 64;
  SmallVector<uint64_t, 0> Factors;
  for (unsigned At : {N.SwapA, N.SwapB}) {
    Piece Low = Terms.pieces(Args[At]).front();
    ArrayRef Inner = Instances[Low.Node].Factors;
    if (Args[At].Count == 1 && !Low.Offset &&
        Terms[Low.Node].Payload == N.Payload && !Inner.empty() &&
        Inner.size() < MaxFactors)
      append_range(Factors, Inner);
    else
      Factors.push_back(Keys[At]);
  }
  sort(Factors);
  return Factors;
}

/// The one node for an operation on these arguments.
NodeId Trace::share(Node N, unsigned Version, ArrayRef<Value> Args) {
  SmallVector<Term, 2> Encoded;
  for (Value Arg : Args)
    Encoded.push_back(encode(Arg));
  SmallVector<uint64_t, 6> Key;
  for (Term Arg : Encoded)
    Key.push_back(reinterpret_cast<uintptr_t>(Arg));
  // To take two things for equal can lose a refutation, but not invent one.
  SmallVector<uint64_t, 0> Factors;
  if (N.MayPermute) {
    sort(Key);
  } else if (N.commutes() && N.Kind == Op::Apply) {
    Factors = factorsOf(N, Args, Key);
    // Each link of a chain may pass through undefined bits of its own.
    Key.erase(&Key[Factors.size() > 2 ? 0 : N.SwapA], &Key[N.SwapB] + 1);
    append_range(Key, Factors);
  } else if (N.commutes() && Key[N.SwapA] > Key[N.SwapB]) {
    std::swap(Key[N.SwapA], Key[N.SwapB]);
  }
  Key.append({uint64_t(N.Kind), N.Payload, N.Width, Version, isEvent(N.Does)});
  auto [Entry, IsNew] = Shared.try_emplace(Key);
  if (!IsNew)
    return Entry->second;

  Instance &Info = Instances[Entry->second = add(N, Args)];
  if (N.IsDisjoint)
    assume(Z3.binary(Solver::Equal, Z3.number(0, N.Width),
                     Z3.binary(Solver::And, Encoded[0], Encoded[1])));
  if (isExact(N.Kind)) {
    Info.Result = encodeExact(Z3, N, Encoded);
  } else if (N.commutes()) {
    Term &A = Encoded[N.SwapA], &B = Encoded[N.SwapB];
    Term Ordered = Z3.binary(Solver::Below, A, B);
    std::tie(A, B) =
        std::pair(Z3.select(Ordered, A, B), Z3.select(Ordered, B, A));
  }
  Info.Args = Encoded;
  Info.Version = Version;
  Info.Factors = std::move(Factors);
  return Entry->second;
}

/// Counts from 1 along the path, in Before's order.
unsigned Trace::positionOf(Side Of, NodeId EventId) const {
  const Event *Partner =
      Of == AfterSide ? Logic.Pairs.partner(EventId) : nullptr;
  return EventsRun + 1 +
         (Partner ? Logic.Before.terms()[Partner->Id].Clock
                  : Replays[Of].Code.terms()[EventId].Clock);
}

unsigned Trace::versionOf(Side Of, NodeId Id) const {
  Node Reader = Replays[Of].Code.terms()[Id];
  if (Reader.Does != Effect::Reads)
    return 0;
  const Program &P = Replays[Of].Code.program();
  unsigned Version = LastWriter;
  for (const Event &E : P.events(Reader.Segment).take_front(Reader.Clock))
    if (P.Terms[E.Id].Does != Effect::Stores ||
        Replays[Of].Code.mayAlias(E.Id, Id))
      Version = std::max(Version, positionOf(Of, E.Id));
  return Version;
}

NodeId Trace::instantiate(Side Of, NodeId Id) {
  const Graph &Code = Replays[Of].Code.terms();
  Node N = Code[Id];
  if (N.Kind == Op::Undefined)
    return add(N);

  SmallVector<Value, 4> Args;
  for (Value Arg : Code.args(Id))
    Args.push_back(valueOf(Of, Arg));
  if (N.IsIdempotent && isResultOf(N, Terms, Args[0]))
    return Terms.pieces(Args[0])[0].Node;
  if (N.Kind == Op::Load || N.Kind == Op::Store) {
    Accessed.push_back(Args[0]);
    AlignedBits.push_back(Log2_32(
        std::max<unsigned>(N.NeededAlignment, std::min(N.Width / 8, 4))));
  }
  if (N.Kind == Op::Store) {
    if (Of == BeforeSide)
      Stores[positionOf(Of, Id)] = !isDefined(Args[1]);
    return Graph::ZeroNode;
  }
  // Paired events have the same results until their arguments first differ.
  // Those of a store, such as its updated base, and those of strict arithmetic
  // do not hang on the pairing.
  if (isEvent(N.Does) && N.Does != Effect::Stores && !N.MayRaise)
    return share({.Does = N.Does}, positionOf(Of, Id), {});
  if (isEvent(N.Does))
    N.Does = Effect::None;
  // Loads of different widths find the same bytes. Blame tells those of
  // constants apart, since a pass may know what the other bytes are.
  if (N.Kind == Op::Load && N.Does == Effect::Reads)
    N.Width = 0;
  if (Of == BeforeSide && !all_of(Args, [&](Value V) { return isDefined(V); }))
    settleUndefined(Id, Args);
  NodeId Instance = share(N, versionOf(Of, Id), Args);
  ++Instances[Instance].Runs[Of];
  if (auto Store = Stores.find(Instances[Instance].Version);
      Of == BeforeSide && Store != Stores.end()) {
    Instances[Instance].FollowsStore = true;
    Instances[Instance].FollowsUndefinedStore = Store->second;
  }
  if (Of == BeforeSide && N.Promises & NoSignedWrap && N.NumArgs == 2 &&
      (N.Kind == Op::Add || N.Kind == Op::Sub)) {
    Node Flags{.Kind = N.Kind == Op::Add ? Op::AddFlags : Op::SubFlags,
               .Width = Overflow + 1};
    assume(Z3.invert(Z3.extract(
        encodeExact(Z3, Flags, Instances[Instance].Args), Overflow, 1)));
  }
  return Instance;
}

void Trace::execute(Side Of, SegmentId S) {
  Replay &M = Replays[Of];
  const Program &P = M.Code.program();
  for (NodeId Id : P.nodes(S)) {
    // Undefined bits are settled where an operation takes them.
    if (passesOn(P.Terms[Id])) {
      M.Given[Id] = valueOf(Of, P.Terms.arg(Id, 0));
      continue;
    }
    if (P.Terms[Id].Kind != Op::Incoming) {
      M.Latest[Id] = instantiate(Of, Id);
      continue;
    }
    CellId C = P.Terms[Id].Payload;
    if (Piece Initial = P.initial(C); !M.Cells[C].Width)
      M.Cells[C] = Terms.value(
          Initial.Node == Graph::EntryNode
              ? Initial
              : Piece{add({.Kind = Op::Undefined}), 0, Initial.Width});
    M.Given[Id] = M.Cells[C];
  }
  for (const Definition &D : P.definitions(S))
    M.Cells[D.Cell] = valueOf(Of, D.Holds);
}

void Trace::run(SegmentId S) {
  Path.push_back(S);
  Taken.clear();
  execute(AfterSide, S);
  execute(BeforeSide, S);
  for (const Event &E : Logic.Before.program().events(S)) {
    ++EventsRun;
    if (Logic.Before.terms()[E.Id].Does != Effect::Branches)
      LastWriter = EventsRun;
  }
}

bool Trace::testsAnew() {
  const Replay &M = Replays[AfterSide];
  const Segment &S = M.Code.program().Segments[Path.back()];
  bool IsNew = false;
  for (NodeId Id : seq(S.FirstNode, S.EndNode))
    if (Op Kind = M.Code.terms()[Id].Kind;
        Kind == Op::SubFlags || Kind == Op::AddFlags)
      if (NodeId Flags = M.Latest[Id]; Z3.asNumber(Instances[Flags].Result))
        IsNew |= SeenFlags.insert(Flags).second;
  return IsNew;
}

Term Trace::leavesBy(unsigned Index) {
  SegmentId S = Path.back();
  ArrayRef Decision = Logic.Before.program().Segments[S].Decision;
  Term Both = Z3.number(1, 1);
  if (Decision.empty())
    return Both;

  auto AtomsOf = [&](Side Of) {
    const Program &P = Replays[Of].Code.program();
    SmallVector<Value> Atoms;
    for (Value Atom : P.Terms.args(P.events(S).back().Id))
      Atoms.push_back(valueOf(Of, Atom));
    return Terms.concat(Atoms);
  };
  Value Given = AtomsOf(AfterSide), Wanted = fill(AtomsOf(BeforeSide), Given);
  // Of two different uninterpreted branches, one may be the other's opposite.
  bool AreComparable = forEachAligned(
      Terms.pieces(Wanted), Terms.pieces(Given),
      [&](Piece B, Piece A, unsigned) {
        const Node &Old = Terms[B.Node], &New = Terms[A.Node];
        return (Old.Kind != Op::Apply && New.Kind != Op::Apply) ||
               (Old.Kind == New.Kind && Old.Payload == New.Payload);
      });
  if (!AreComparable)
    return Z3.number(0, 1);
  append_range(Tested, ArrayRef{Wanted, Given});
  SmallVector<Term, 2> Atoms{encode(Wanted)};
  if (encode(Given) != Atoms[0])
    Atoms.push_back(encode(Given));
  for (Term Bits : Atoms) {
    Term Any = Z3.number(0, 1);
    for (auto [Setting, Succ] : enumerate(Decision))
      if (Succ == Index)
        Any = Z3.binary(
            Solver::Or, Any,
            Z3.binary(Solver::Equal, Bits, Z3.number(Setting, Given.Width)));
    Both = Z3.select(Any, Both, Z3.number(0, 1));
  }
  return Both;
}

} // namespace regproof::prover
