#include "prover/recast/Splice.h"
#include "prover/recast/Tests.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace regproof::prover {

namespace {

/// A way through a path, up to an edge that has not been followed yet.
struct OpenEdge {
  SegmentId To;
  /// All hold if this way is taken. Empty if it is the only one.
  SmallVector<Condition, 2> Taken;
  /// What it has written since it was the only one.
  SmallMapVector<CellId, Value, 4> Writes;
};

class Splicer {
public:
  Splicer(const Program &P, ArrayRef<SplicedPath> Paths,
          const SpliceOptions &Options)
      : P(P), Paths(Paths), Options(Options), Copy(P, Paths.size()),
        Out(Copy.Out) {}
  std::unique_ptr<ProgramCopy> run() &&;

private:
  bool copyPath(const SplicedPath &Path);
  bool copySegment(SegmentId S, unsigned Leg, OpenEdge &Way, bool KeepsBranch);
  void copyNode(NodeId Id, Node N);
  std::optional<StackAddress> placeOf(NodeId Id) const {
    return Options.Places ? Options.Places->of(Id) : std::nullopt;
  }
  bool branch(SegmentId S, const OpenEdge &Way);
  bool leave(const SplicedPath &Path);
  std::optional<OpenEdge> takeEdgesTo(SegmentId S);
  OpenEdge merge(const OpenEdge &A, const OpenEdge &B);
  void settle(OpenEdge &Way);
  Value read(const OpenEdge &Way, CellId C);
  Value bitOf(Condition C);
  Condition allOf(ArrayRef<Condition> List);

  const Program &P;
  ArrayRef<SplicedPath> Paths;
  const SpliceOptions &Options;
  Copier Copy;
  Builder &Out;
  SmallVector<OpenEdge, 4> Open;
  /// The ways out of the current path, unless its last segment alone has them.
  SmallVector<OpenEdge, 2> Exits;
};

} // namespace

Value Splicer::read(const OpenEdge &Way, CellId C) {
  const auto *Written = Way.Writes.find(C);
  return Written == Way.Writes.end() ? Out.read(C, 0, Out.width(C))
                                     : Written->second;
}

Value Splicer::bitOf(Condition C) {
  return C.Negated
             ? Out.compute(Op::Xor, 1, {C.Bit, Out.terms().constant(1, 1)})
             : C.Bit;
}

Condition Splicer::allOf(ArrayRef<Condition> List) {
  Condition All = List.front();
  for (Condition Next : List.drop_front())
    All = {Out.compute(Op::And, 1, {bitOf(All), bitOf(Next)})};
  return All;
}

OpenEdge Splicer::merge(const OpenEdge &A, const OpenEdge &B) {
  auto IsSameBit = [](Condition X, Condition Y) {
    return X.Bit.First == Y.Bit.First;
  };
  // Two ways part at some branch, so neither list is a prefix of the other.
  unsigned Shared = 0;
  while (IsSameBit(A.Taken[Shared], B.Taken[Shared]) &&
         A.Taken[Shared].Negated == B.Taken[Shared].Negated)
    ++Shared;
  ArrayRef OnlyA = ArrayRef(A.Taken).drop_front(Shared),
           OnlyB = ArrayRef(B.Taken).drop_front(Shared);
  Condition IsA = allOf(OnlyA);
  OpenEdge Both{A.To, {A.Taken.begin(), OnlyA.begin()}};
  if (OnlyA.size() != 1 || OnlyB.size() != 1 || !IsSameBit(OnlyA[0], OnlyB[0]))
    Both.Taken.push_back(
        {Out.compute(Op::Or, 1, {bitOf(IsA), bitOf(allOf(OnlyB))})});
  for (const OpenEdge *Way : {&A, &B})
    for (CellId C : make_first_range(Way->Writes))
      if (!Both.Writes.contains(C))
        Both.Writes[C] =
            Out.select(IsA, read(A, C), read(B, C), /*SparesCommon=*/true);
  return Both;
}

std::optional<OpenEdge> Splicer::takeEdgesTo(SegmentId S) {
  std::optional<OpenEdge> All;
  // The latest edges have the most conditions in common.
  for (unsigned Index : reverse(seq(Open.size())))
    if (Open[Index].To == S) {
      All = All ? merge(Open[Index], *All) : std::move(Open[Index]);
      Open.erase(&Open[Index]);
    }
  return All;
}

/// For the only way that is left.
void Splicer::settle(OpenEdge &Way) {
  for (auto [C, Bits] : Way.Writes)
    Out.write(C, 0, Bits);
  Way = {Way.To};
}

void Splicer::copyNode(NodeId Id, Node N) {
  Copy.turnTo(Id);
  if (std::optional<StackAddress> At = placeOf(Id))
    return Copy.replace(Id, Copy.address(*At));
  if (N.Kind == Op::Local && !Options.Frame.empty()) {
    auto [Object, Offset] = Options.Frame[N.Payload];
    // A narrower address is the low part of a wider one.
    CellId Pointer = P.Stack->StackPointer;
    uint16_t Width = Pointer == NoId ? 64 : P.Cells[Pointer].Width;
    N.Payload = Object;
    Value Base = Out.terms().value({Out.add(N), 0, Width});
    return Copy.replace(
        Id, Offset ? Out.compute(Op::Add, Width,
                                 {Base, Out.terms().constant(Offset, Width)})
                   : Base);
  }
  Copy.add(Id, N, Copy.translateArgs(Id));
  if (isEvent(N.Does))
    for (Observed Seen : P.observed(Id))
      if (!Options.Places || N.Does != Effect::Other ||
          Seen.Cell != P.Stack->StackPointer)
        Out.observe({Seen.Cell, Seen.Offset, Copy.translate(Seen.Holds)});
}

bool Splicer::copySegment(SegmentId S, unsigned Leg, OpenEdge &Way,
                          bool KeepsBranch) {
  const Segment &Own = P.Segments[S];
  if (Options.HeedsTests && Open.empty())
    for (const auto &[C, Bits] : findTestedValues(P, S))
      Out.write(C, 0,
                Out.terms().constant(Bits.getZExtValue(), Bits.getBitWidth()));
  // An event may observe an Incoming that is numbered after it.
  for (NodeId Id : P.nodes(S))
    if (const Node &N = P.Terms[Id]; N.Kind == Op::Incoming) {
      std::optional<StackAddress> At = placeOf(Id);
      Value Bits = At ? Copy.address(*At) : read(Way, N.Payload);
      Copy.replace(Id, Options.Words.contains(Id) ? Out.word(Bits) : Bits);
    }

  NodeId Branch =
      Own.Decision.empty() || KeepsBranch ? NoId : P.events(S).back().Id;
  for (NodeId Id : P.nodes(S)) {
    Node N = P.Terms[Id];
    if (N.Kind == Op::Incoming || Id == Branch ||
        (Options.Drops && Options.Drops(N)))
      continue;
    N.IsConditional |= !Open.empty();
    if (N.IsConditional && (isEvent(N.Does) || N.isUnmarkedLoad() ||
                            (N.MayTrap && N.IsInstruction)))
      return false;
    // Objects that were apart may now be one.
    N.Leg = Options.Frame.empty() && N.Leg != Node::NoLeg ? Leg : Node::NoLeg;
    copyNode(Id, N);
  }
  for (const Definition &D : P.definitions(S))
    Way.Writes[D.Cell] = Copy.translate(D.Holds);
  if (Open.empty())
    settle(Way);
  append_range(Out.segment().Blocks, Own.Blocks);
  return true;
}

/// Opens the edges out of \p S.
bool Splicer::branch(SegmentId S, const OpenEdge &Way) {
  const Segment &Own = P.Segments[S];
  if (ArrayRef Taken = takenSuccessors(P, S); Taken.size() == 1) {
    Open.emplace_back(Way).To = Taken.front();
    return true;
  }
  if (Own.Succs.size() != 2 || Own.Decision.empty())
    return false;
  SmallVector<Value, 2> Atoms;
  for (Value Atom : P.Terms.args(P.events(S).back().Id))
    Atoms.push_back(Copy.translate(Atom));
  uint64_t Table = 0;
  for (auto [Setting, Succ] : enumerate(Own.Decision))
    Table |= uint64_t(Succ) << Setting;
  Value IsSecond =
      Atoms.size() == 1 && Table == 2
          ? Atoms.front()
          : Out.compute(Op::Holds, 1, Out.terms().concat(Atoms), Table);
  for (auto [Index, Succ] : enumerate(Own.Succs)) {
    Open.emplace_back(Way).To = Succ;
    Open.back().Taken.push_back({IsSecond, /*Negated=*/!Index});
  }
  return true;
}

/// Ends the segment with one branch that stands for all open edges.
bool Splicer::leave(const SplicedPath &Path) {
  for (SegmentId Next : Path.Succs)
    if (std::optional<OpenEdge> Way = takeEdgesTo(Paths[Next].Segments.front()))
      Exits.push_back(std::move(*Way));
  if (!Open.empty() || Exits.size() != Path.Succs.size() ||
      Exits.size() > 1U + Path.SplitsEdges)
    return false;
  if (Exits.size() == 1)
    settle(Exits[0]);
  if (Exits.size() == 2) {
    Out.add({.Does = Effect::Branches}, bitOf(allOf(Exits[1].Taken)));
    Out.segment().Decision = {0, 1};
  }
  return true;
}

bool Splicer::copyPath(const SplicedPath &Path) {
  Open = {{Path.Segments.front()}};
  Exits.clear();
  for (auto [Leg, S] : enumerate(Path.Segments)) {
    std::optional<OpenEdge> Way = takeEdgesTo(S);
    if (!Way)
      return false;
    if (Open.empty())
      settle(*Way);
    const Segment &Own = P.Segments[S];
    bool EndsAlike =
        Leg + 1 == Path.Segments.size() && Open.empty() &&
        std::ranges::equal(Own.Succs, Path.Succs, {}, {}, [&](SegmentId Next) {
          return Paths[Next].Segments.front();
        });
    if (!copySegment(S, Leg, *Way, EndsAlike))
      return false;
    if (EndsAlike) {
      Out.segment().Decision = Own.Decision;
      return true;
    }
    if (!branch(S, *Way))
      return false;
  }
  return leave(Path);
}

std::unique_ptr<ProgramCopy> Splicer::run() && {
  BitVector Reached(Paths.size());
  for (auto [Index, Path] : enumerate(Paths)) {
    if (Path.Segments.empty() || Path.Segments.size() >= Node::NoLeg ||
        (Index ? !Reached[Index] : Path.Segments.front() != 0))
      return nullptr;
    for (SegmentId Next : Path.Succs) {
      if (!Next || Next >= Paths.size())
        return nullptr;
      Reached.set(Next);
    }
  }
  SmallVector<OpenEdge, 0> Edges;
  // Each segment is reached by an edge from one that exists, so it exists too.
  for (auto [Index, Path] : enumerate(Paths)) {
    Out.begin(Index);
    if (!copyPath(Path))
      return nullptr;
    SmallVector<SegmentId, 2> Succs(Path.Succs);
    Exits.resize(Path.SplitsEdges ? Succs.size() : 0);
    for (auto [Next, Way] : zip(Succs, Exits)) {
      Way.To = std::exchange(Next, Out.addSegment());
      Edges.push_back(std::move(Way));
    }
    Out.end(Succs);
  }
  for (auto [Index, Way] : enumerate(Edges)) {
    Out.begin(Paths.size() + Index);
    settle(Way);
    Out.end(Way.To);
  }
  Out.program().SavesAllCells |= Options.Places != nullptr;
  return std::move(Copy).finish();
}

SmallVector<SplicedPath, 0> plainPaths(const Program &P) {
  SmallVector<SplicedPath, 0> Paths;
  for (auto [S, Own] : enumerate(P.Segments))
    Paths.push_back({{SegmentId(S)}, Own.Succs});
  return Paths;
}

std::unique_ptr<ProgramCopy> splice(const Program &P,
                                    ArrayRef<SplicedPath> Paths,
                                    const SpliceOptions &Options) {
  return Splicer(P, Paths, Options).run();
}

} // namespace regproof::prover
