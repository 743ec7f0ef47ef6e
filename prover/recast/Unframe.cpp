#include "prover/recast/Unframe.h"
#include "prover/recast/Signature.h"
#include "prover/recast/Walkers.h"

using namespace llvm;

namespace regproof::prover {

namespace {

struct StackState {
  /// Of the memory of Before's objects.
  enum : uint8_t { NotYet, Allocated, Freed } Objects = NotYet;
  /// The lowest argument that is stored for a call to come.
  int64_t Pending = INT64_MAX;
  /// The lowest that may have been stored through a pointer, and whether such a
  /// one has been freed.
  int64_t Suspected = INT64_MAX;
  bool IsSuspectFreed = false;

  bool operator==(const StackState &) const = default;
};

/// Bits of a spill slot.
struct SlotBits {
  unsigned Slot;
  unsigned Offset;
};

class Unframer {
public:
  Unframer(const Program &Before, const Flow &After, const FrameLayout &Layout);
  std::unique_ptr<ProgramCopy> run(RecastRefusal &Why) &&;

private:
  void require(bool Holds, StringRef Reason);
  bool isCovered(StackAddress At) const;
  bool coversObjects() const;
  std::optional<SlotBits> slotAt(StackAddress At, unsigned Width) const;
  bool isPadding(const Node &N, StackAddress At) const;
  bool frees(int64_t Offset) const;
  Value translate(Value V);

  void findStates();
  void follow(NodeId Id);
  void copySegment(SegmentId S);
  void moveStackPointer(NodeId Id);
  bool copyDirectAccess(NodeId Id, StackAddress At);
  void checkCall();
  void checkUse(NodeId Id);
  void checkAddressesTaken(NodeId Id);
  void observe(NodeId Id);
  void observeSaved(UnwindRule::SavedCell Saved,
                    SmallVectorImpl<Observed> &Seen);
  void observeRecord(NodeId Call, SmallVectorImpl<Observed> &Seen);

  const Program &Before, &P;
  const Flow &After;
  const FrameRules &Stack;
  const FrameLayout &Layout;
  FramePointers Places;
  Copier Copy;
  Builder &Out;
  Signature Signed{Copy};
  /// By slot; and the slots from the lowest upwards.
  SmallVector<CellId> SlotCells;
  SmallVector<unsigned> SlotOrder;
  /// The lowest address of an object, where it is and is not realigned.
  std::array<std::optional<StackAddress>, 2> Lowest;
  /// By segment, as it starts.
  std::vector<StackState> States;

  /// Whether a pointer that Places does not know may lead to an object.
  bool MayPointIntoFrame;

  StackState Now;
  StackAddress StackPointer, LastStackPointer;
  InstrId Current = NoId;
  std::optional<RecastRefusal> Refusal;
};

} // namespace

/// Wider slots are left in memory.
constexpr uint64_t MaxSlotSize = 1024;

constexpr StringLiteral TakenEarly =
    "an address in the frame is taken where it has no memory";

Unframer::Unframer(const Program &Before, const Flow &After,
                   const FrameLayout &Layout)
    : Before(Before), P(After.program()), After(After), Stack(*P.Stack),
      Layout(Layout), Places(After), Copy(P, P.Segments.size()), Out(Copy.Out),
      States(P.Segments.size()), MayPointIntoFrame(Before.Stack->Escapes) {
  // An indexed address may be computed apart from its access.
  for (NodeId Id : seq(P.Segments.back().EndNode))
    if (const Node &N = P.Terms[Id]; N.Kind == Op::Add && N.NumArgs >= 2)
      MayPointIntoFrame |=
          any_of(P.Terms.args(Id), [&](Value V) { return Places.of(V); }) &&
          (N.NumArgs > 2 || none_of(P.Terms.args(Id), [&](Value V) {
             return P.Terms.asNumber(V);
           }));
  for (auto [Index, Slot] : enumerate(Stack.Slots)) {
    SlotCells.push_back(
        Out.addCell(8 * std::clamp<uint64_t>(Slot.Size, 1, MaxSlotSize)));
    Out.program().Cells.back().IsSpillSlot = true;
    SlotOrder.push_back(Index);
  }
  std::ranges::sort(SlotOrder, {},
                    [&](unsigned Slot) { return Layout.Slots[Slot].Offset; });
  auto Note = [&](StackAddress At) {
    if (auto &Own = Lowest[At.IsRealigned]; !Own || At.Offset < Own->Offset)
      Own = At;
  };
  for (auto [Object, At] : zip(Before.Frame, Layout.Locals))
    if (Object.IsUsed)
      Note(At);
  for (const StackArea &Area : Before.Stack->Areas)
    if (Area.Offset && *Area.Offset < -int64_t(Stack.ReturnAddressSize))
      Note({*Area.Offset});
}

void Unframer::require(bool Holds, StringRef Reason) {
  if (!Holds && !Refusal)
    Refusal = {"frame", Reason, Current};
}

bool Unframer::isCovered(StackAddress At) const {
  return At.IsRealigned <= StackPointer.IsRealigned &&
         At.Offset >= StackPointer.Offset - Stack.RedZone;
}

bool Unframer::coversObjects() const {
  return all_of(Lowest, [&](std::optional<StackAddress> At) {
    return !At || isCovered(*At);
  });
}

std::optional<SlotBits> Unframer::slotAt(StackAddress At,
                                         unsigned Width) const {
  const unsigned *Above = partition_point(SlotOrder, [&](unsigned Slot) {
    return Layout.Slots[Slot].Offset <= At.Offset;
  });
  if (Above == SlotOrder.begin())
    return std::nullopt;
  StackAddress Begin = Layout.Slots[Above[-1]];
  uint64_t Offset = 8 * uint64_t(At.Offset - Begin.Offset);
  if (Begin.IsRealigned != At.IsRealigned ||
      Offset + Width > Out.width(SlotCells[Above[-1]]))
    return std::nullopt;
  return SlotBits{Above[-1], unsigned(Offset)};
}

/// Whether \p N is a push or a pop that, outside a slot, serves only to move
/// the stack pointer.
bool Unframer::isPadding(const Node &N, StackAddress At) const {
  int64_t End = At.Offset + N.Width / 8;
  return N.MovesStack && N.Kind != Op::Apply &&
         End <= -int64_t(Stack.ReturnAddressSize) &&
         (N.Kind == Op::Load
              ? !P.Memory->positions(N.Origin)
              : N.IsFrameCode && !Stack.RedZone &&
                    End <= LastStackPointer.Offset &&
                    At.IsRealigned >= LastStackPointer.IsRealigned);
}

/// Whether the stack pointer's last move may have freed an argument at \p
/// Offset.
bool Unframer::frees(int64_t Offset) const {
  return StackPointer.Offset > Offset ||
         (Offset != INT64_MAX &&
          StackPointer.IsRealigned < LastStackPointer.IsRealigned);
}

Value Unframer::translate(Value V) {
  std::optional<StackAddress> At = Places.of(V);
  Value Bits = At ? Copy.address(*At) : Copy.translate(V);
  Bits.Source = V.Source;
  return Bits;
}

static bool hasAddress(const Node &N) {
  return N.Kind == Op::Load || N.Kind == Op::Store || N.HasAddress;
}

/// Brings the state past node \p Id.
void Unframer::follow(NodeId Id) {
  const Node &N = P.Terms[Id];
  if (N.Does == Effect::Calls)
    Now = {Now.Objects};
  if (N.Marks == Marker::StackWrite) {
    LastStackPointer = StackPointer;
    StackPointer = Places.of(P.Terms.arg(Id, 0)).value_or(StackPointer);
    Now.IsSuspectFreed |= frees(Now.Suspected);
    if (Now.Objects ==
        (coversObjects() ? StackState::NotYet : StackState::Allocated))
      Now.Objects = coversObjects() ? StackState::Allocated : StackState::Freed;
  }
  if (!isEvent(N.Does) || N.Marks != Marker::None || N.Does == Effect::Calls ||
      N.Does == Effect::Branches)
    return;
  std::optional<StackAddress> At =
      hasAddress(N) ? Places.of(P.Terms.arg(Id, 0)) : std::nullopt;
  if (At && isPadding(N, *At))
    return;
  for (auto [Area, Begin] : zip(Before.Stack->Areas, Layout.Areas)) {
    if (Area.Offset)
      continue;
    if (At && uint64_t(At->Offset - Begin.Offset) < Area.Size)
      Now.Pending = std::min(Now.Pending, At->Offset);
    else if (!At && StackPointer.Offset < Begin.Offset + int64_t(Area.Size) &&
             Area.Size)
      Now.Suspected =
          std::min(Now.Suspected, std::max(Begin.Offset, StackPointer.Offset));
  }
}

void Unframer::findStates() {
  StackPointer = *Places.onEntry(0);
  States[0].Objects =
      coversObjects() ? StackState::Allocated : StackState::NotYet;
  for (bool Grows = true; std::exchange(Grows, false);)
    for (SegmentId S : After.dominators().reversePostOrder()) {
      Now = States[S];
      StackPointer = Places.onEntry(S).value_or(StackAddress());
      for (const Event &E : P.events(S))
        follow(E.Id);
      for (SegmentId Succ : P.Segments[S].Succs) {
        StackState Joined{std::max(States[Succ].Objects, Now.Objects),
                          std::min(States[Succ].Pending, Now.Pending),
                          std::min(States[Succ].Suspected, Now.Suspected),
                          States[Succ].IsSuspectFreed || Now.IsSuspectFreed};
        Grows |= std::exchange(States[Succ], Joined) != Joined;
      }
    }
}

/// The state has followed marker \p Id already.
void Unframer::moveStackPointer(NodeId Id) {
  require(Places.of(P.Terms.arg(Id, 0)).has_value(),
          "the stack pointer gets a value that is not known");
  require(isAligned(StackPointer, Stack.LeastAlignment, Stack,
                    Places.realignment()),
          "the stack pointer is not aligned");
  require(StackPointer.Offset <= -int64_t(Stack.ReturnAddressSize),
          "the stack pointer rises above where it started");
  uint64_t Rounding =
      StackPointer.IsRealigned ? Places.realignment().Alignment : 0;
  require(Rounding - StackPointer.Offset <= Before.Stack->UnprobedSize,
          "the frame is so large that the prologue may have to probe it");
  require(!P.Terms[Id].IsFrameCode || StackPointer.IsRealigned ||
              -StackPointer.Offset <=
                  int64_t(Stack.Size + Stack.ReturnAddressSize),
          "the frame is larger than it says");
  require(Now.Objects != StackState::Freed || !coversObjects(),
          "the frame is freed and allocated again");
  require(!frees(Now.Pending), "an argument is freed before its call");
  if (StackPointer.Offset > LastStackPointer.Offset ||
      StackPointer.IsRealigned < LastStackPointer.IsRealigned)
    for (auto [At, Cell] : zip(Layout.Slots, SlotCells))
      if (!isCovered(At))
        Out.write(Cell, 0, Out.undefined(Out.width(Cell)));
}

/// Returns false if the access is to stay one.
bool Unframer::copyDirectAccess(NodeId Id, StackAddress At) {
  Node N = P.Terms[Id];
  require(isCovered(At), "memory below the stack pointer is accessed");
  std::optional<SlotBits> In = slotAt(At, N.HasAddress ? 8 : N.Width);
  bool IsPadding = !In && isPadding(N, At);
  if (N.Does == Effect::Volatile || (!In && !IsPadding) ||
      (N.HasAddress && (In->Offset || N.Does != Effect::Reads))) {
    require(At.Offset >= 0 ||
                (Now.Objects == StackState::Allocated && coversObjects()),
            "a stack object is accessed while the frame is not whole");
    // A callee may rely on the alignment of an argument, too.
    unsigned Alignment = N.KnownAlignment > Stack.CallAlignment
                             ? N.KnownAlignment
                             : N.NeededAlignment;
    require(At.Offset >= 0 ||
                isAligned(At, Alignment, Stack, Places.realignment()),
            "an access to the stack is not aligned");
    return false;
  }
  // An uninterpreted access may need all that its slot promises.
  uint64_t Natural = In ? Stack.Slots[In->Slot].Alignment : 1;
  if (!N.HasAddress)
    Natural = P.IgnoresAlignment
                  ? 1
                  : MinAlign(Natural | Stack.CallAlignment, N.Width / 8);
  require(isAligned(At, std::max<uint64_t>(N.NeededAlignment, Natural), Stack,
                    Places.realignment()),
          "a spill is not aligned");
  if (IsPadding) {
    Copy.replace(Id, Out.undefined(N.Width));
    return true;
  }

  require(
      P.Memory->mayTouchSlot(N, Stack.Slots[In->Slot].Index, In->Offset / 8) &&
          !(N.Promises & Invariant),
      "the memory operands of a spill do not describe its slot");
  Out.program().OfUnframedSlots[N.Origin] |=
      P.Memory->positionsOfSlot(N.Origin, Stack.Slots[In->Slot].Index);
  CellId Cell = SlotCells[In->Slot];
  if (N.Kind == Op::Load) {
    Copy.replace(Id, Out.read(Cell, In->Offset, N.Width));
  } else if (N.Kind == Op::Store) {
    // A spill passes undefined bits on.
    SmallVector<Value, 2> Parts;
    for (Piece Bits : to_vector(P.Terms.pieces(P.Terms.arg(Id, 1)))) {
      const Node &Source = P.Terms[Bits.Node];
      bool Thaws = Source.Kind == Op::Freeze && Source.Origin == N.Origin;
      Value Whole = Copy.translate(Thaws ? P.Terms.arg(Bits.Node, 0)
                                         : After.terms().value(Bits));
      Parts.push_back(Thaws ? Out.terms().slice(Whole, Bits.Offset, Bits.Width)
                            : Whole);
    }
    Value Stored = P.Terms.arg(Id, 1);
    Out.write(Cell, In->Offset,
              Places.of(Stored) ? translate(Stored)
                                : Out.terms().concat(Parts));
  } else {
    SmallVector<Value> Args{Out.read(Cell, 0, Out.width(Cell))};
    for (Value Arg : P.Terms.args(Id).drop_front())
      Args.push_back(translate(Arg));
    N.Payload = slotLabel(N.Payload);
    N.Does = Effect::None;
    N.Loads = N.HasAddress = false;
    N.MayTrap = true;
    N.Promises &= ~Dereferenceable;
    Copy.add(Id, N, Args);
  }
  return true;
}

void Unframer::checkCall() {
  require(
      isAligned(StackPointer, Stack.CallAlignment, Stack, Places.realignment()),
      "the stack is not aligned at a call");
  require(!Stack.RedZone, "a call may overwrite the red zone");
}

/// Whether node \p Id may stand where the objects have no memory.
void Unframer::checkUse(NodeId Id) {
  const Node &N = P.Terms[Id];
  if (coversObjects() || !(N.Loads || isEvent(N.Does)) ||
      N.Does == Effect::Returns || N.Does == Effect::Branches)
    return;
  if (hasAddress(N) && Places.of(P.Terms.arg(Id, 0)))
    return;
  // Before the frame exists, no pointer leads into it unless this code makes
  // one.
  require(N.Does != Effect::Calls &&
              (!MayPointIntoFrame || Now.Objects == StackState::NotYet ||
               !P.Memory->mayTouchLocals(N.Origin)),
          "a stack object may be accessed where it has no memory");
}

/// An address that leaves the known ones must be of memory that exists.
void Unframer::checkAddressesTaken(NodeId Id) {
  const Node &N = P.Terms[Id];
  bool GivesFlags = N.Kind == Op::AddFlags || N.Kind == Op::SubFlags;
  if (coversObjects() || GivesFlags || N.Kind == Op::Freeze ||
      N.Does == Effect::Returns || Places.of(Id))
    return;
  for (auto [Index, Arg] : enumerate(P.Terms.args(Id)))
    require(!Places.hasBitsOfOne(Arg) ||
                (hasAddress(N) && !Index && Places.of(Arg)),
            TakenEarly);
}

void Unframer::observeSaved(UnwindRule::SavedCell Saved,
                            SmallVectorImpl<Observed> &Seen) {
  std::optional<SlotBits> In = slotAt({Saved.Offset}, Saved.Width);
  require(In.has_value(), "a saved register is looked for where none is");
  erase_if(Seen, [&](const Observed &Own) { return Own.Cell == Saved.Cell; });
  if (!In)
    return;
  Value Holds = Out.read(SlotCells[In->Slot], In->Offset, Saved.Width);
  if (Stack.Signing && Saved.Cell == Stack.Link)
    Holds = Signed.strip(Holds, Current);
  Seen.push_back({Saved.Cell, 0, Holds});
}

/// A callee may follow the chain of frame pointers.
void Unframer::observeRecord(NodeId Call, SmallVectorImpl<Observed> &Seen) {
  uint16_t Width = Out.width(Stack.StackPointer);
  for (Observed Own : P.observed(Call))
    if (std::optional<StackAddress> At = Places.of(Own.Holds);
        At && Own.Cell == Stack.FramePointer) {
      int64_t Record = At->Offset - Stack.AboveRecord;
      observeSaved({Stack.FramePointer, Width, Record}, Seen);
      if (Stack.Link != NoId)
        observeSaved({Stack.Link, Width, Record + Width / 8}, Seen);
    }
}

void Unframer::observe(NodeId Id) {
  bool IsCall = P.Terms[Id].Does == Effect::Calls;
  SmallVector<Observed> Seen;
  // A callee has no use for the frame pointer, nor assembly for where the stack
  // has its top.
  for (Observed Own : P.observed(Id))
    if (Own.Cell == Stack.StackPointer
            ? P.Terms[Id].Does != Effect::Other
            : P.Terms[Id].Does == Effect::Returns ||
                  Own.Cell != Stack.FramePointer || !Places.of(Own.Holds))
      Seen.push_back({Own.Cell, Own.Offset, translate(Own.Holds)});
  // Outside a call sequence, Before has the stack pointer as it was on entry.
  for (Observed &Own : Seen)
    if (Own.Cell == Stack.StackPointer && P.Terms[Id].CallsRuntime)
      Own.Holds = Out.terms().value(P.initial(Own.Cell));
  if (IsCall) {
    if (const UnwindRule *Rule = Stack.ruleAt(Current))
      for (UnwindRule::SavedCell Saved : Rule->Saved)
        observeSaved(Saved, Seen);
    if (Stack.ChainsFrames)
      observeRecord(Id, Seen);
  }
  std::ranges::sort(
      Seen, {}, [](Observed Own) { return std::pair(Own.Cell, Own.Offset); });
  for (Observed Own : Seen)
    Out.observe(Own);
}

void Unframer::copySegment(SegmentId S) {
  Now = States[S];
  require(Places.onEntry(S).has_value(),
          "two paths meet with different stack pointers");
  StackPointer = Places.onEntry(S).value_or(StackAddress());
  for (NodeId Id : P.nodes(S))
    if (const Node &N = P.Terms[Id]; N.Kind == Op::Incoming)
      Copy.replace(Id, Out.read(N.Payload, 0, N.Width));
  for (NodeId Id : P.nodes(S)) {
    const Node &N = P.Terms[Id];
    if (N.Kind == Op::Incoming)
      continue;
    Current = N.Origin;
    Copy.turnTo(Id);
    require(N.Does != Effect::Calls || !Now.IsSuspectFreed,
            "an argument may be freed before its call");
    follow(Id);
    if (N.Marks == Marker::StackWrite)
      moveStackPointer(Id);
    require(N.Marks != Marker::Write || N.Payload == Stack.FramePointerWrite,
            "a reserved register is written that is not the frame pointer");
    require(
        N.Marks != Marker::Write || !Stack.ChainsFrames || N.IsFrameCode ||
            N.MovesStack,
        "the frame pointer is written outside the prologue and the epilogue");
    if (is_contained({Marker::StackWrite, Marker::Write, Marker::Unwind},
                     N.Marks) ||
        Signed.replace(Id))
      continue;
    if (N.Does == Effect::Calls || N.CallsRuntime)
      checkCall();
    checkUse(Id);
    checkAddressesTaken(Id);
    if (std::optional<StackAddress> At =
            hasAddress(N) ? Places.of(P.Terms.arg(Id, 0)) : std::nullopt;
        At && copyDirectAccess(Id, *At))
      continue;
    if (N.touchesMemory() && N.Does != Effect::Calls && !hasAddress(N))
      for (Value Arg : P.Terms.args(Id))
        if (std::optional<StackAddress> At = Places.of(Arg))
          require(isCovered(*At),
                  "memory below the stack pointer may be accessed");
    Copy.add(Id, N, to_vector(map_range(P.Terms.args(Id), [&](Value V) {
               return translate(V);
             })));
    if (isEvent(N.Does))
      observe(Id);
  }
  for (const Definition &D : P.definitions(S)) {
    std::optional<StackAddress> At = Places.of(D.Holds);
    if (D.Cell == Stack.StackPointer)
      require(P.Segments[S].Succs.empty() || At == StackPointer,
              "the stack pointer gets a value that is not known");
    else if (Now.Objects == StackState::NotYet && Places.hasBitsOfOne(D.Holds))
      require(At && (!Before.Stack->Escapes || isCovered(*At)), TakenEarly);
    Out.write(D.Cell, 0, translate(D.Holds));
  }
  Out.segment().Blocks = P.Segments[S].Blocks;
  Out.segment().Decision = P.Segments[S].Decision;
}

std::unique_ptr<ProgramCopy> Unframer::run(RecastRefusal &Why) && {
  StringRef Flaw = findFlaw(Layout, Before, P, Places.realignment());
  require(Flaw.empty(), Flaw);
  require(Stack.RedZone <= Before.Stack->RedZone,
          "the function no longer says that it adjusts the stack");
  findStates();
  for (SegmentId S = 0; S != P.Segments.size() && !Refusal; ++S) {
    Out.begin(S);
    copySegment(S);
    Out.end(P.Segments[S].Succs);
  }
  if (!Refusal)
    Refusal = findMisleading(After, Places);
  std::unique_ptr<ProgramCopy> Result;
  if (!Refusal) {
    Result = std::move(Copy).finish();
    Refusal = Signed.findFlaw(*Result->Connected, Places);
  }
  if (!Refusal)
    return Result;
  Why = *Refusal;
  return nullptr;
}

std::unique_ptr<ProgramCopy> unframe(const Program &Before, const Flow &After,
                                     const FrameLayout &Layout,
                                     RecastRefusal &Why) {
  const FrameRules &Old = *Before.Stack, &New = *After.program().Stack;
  Why = {"frame-lowering", Old.Refusal.empty() ? New.Refusal : Old.Refusal};
  if (!Why.Reason.empty() || Layout.Locals.size() != Before.Frame.size() ||
      Layout.Areas.size() != Old.Areas.size() ||
      Layout.Slots.size() != New.Slots.size())
    return nullptr;
  return Unframer(Before, After, Layout).run(Why);
}

} // namespace regproof::prover
