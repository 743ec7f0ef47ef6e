#include "prover/recast/Walkers.h"

using namespace llvm;

namespace regproof::prover {

/// Whether \p V is what \p Cell held as its segment started. That this is the
/// caller's value follows from the exits, where it is restored.
static bool isCallers(const Program &P, Value V, CellId Cell) {
  Piece Bits = P.Terms.pieces(V).front();
  if (P.Terms[Bits.Node].Kind == Op::Freeze)
    Bits = P.Terms.pieces(P.Terms.arg(Bits.Node, 0)).front();
  Piece Initial = P.initial(Cell);
  const Node &N = P.Terms[Bits.Node];
  return (N.Kind == Op::Incoming && N.Payload == Cell && !Bits.Offset) ||
         (Bits.Node == Initial.Node && Bits.Offset == Initial.Offset);
}

/// Tables that are made from the prologue add up all its instructions, and take
/// a push to move the stack pointer by what it stores. Returns the first
/// instruction for which that is untrue.
static InstrId findMiscounted(const Program &P, const FramePointers &Places) {
  SmallDenseMap<InstrId, int64_t> Pushed;
  for (const Event &E : P.Events)
    if (const Node &N = P.Terms[E.Id];
        N.Kind == Op::Store && N.IsFrameCode && N.MovesStack)
      Pushed[N.Origin] += N.Width / 8;
  std::optional<StackAddress> Counted = Places.onEntry(0);
  for (SegmentId S : seq<SegmentId>(P.Segments.size())) {
    std::optional<StackAddress> Now = Places.onEntry(S);
    for (const Event &E : P.events(S)) {
      const Node &N = P.Terms[E.Id];
      if (N.Marks != Marker::StackWrite)
        continue;
      std::optional<StackAddress> Old =
          std::exchange(Now, Places.of(P.Terms.arg(E.Id, 0)));
      if (!N.IsFrameCode)
        continue;
      if (!Now || Now->IsRealigned || Old != Counted ||
          Now->Offset > Old->Offset ||
          (Pushed.contains(N.Origin) &&
           Old->Offset - Now->Offset != Pushed[N.Origin]))
        return N.Origin;
      Counted = Now;
    }
  }
  return NoId;
}

std::optional<RecastRefusal> findMisleading(const Flow &Code,
                                            const FramePointers &Places) {
  const Program &P = Code.program();
  const FrameRules &Stack = *P.Stack;
  if (InstrId At = Stack.UnwindsByPrologue ? findMiscounted(P, Places) : NoId;
      At != NoId)
    return RecastRefusal{"frame", "the unwind tables miscount the prologue",
                         At};
  // By the offset of its address, the prologue's store.
  SmallDenseMap<int64_t, NodeId, 16> Stored;
  for (const Event &E : P.Events)
    if (const Node &N = P.Terms[E.Id]; N.Kind == Op::Store && N.IsFrameCode)
      if (std::optional<StackAddress> At = Places.of(P.Terms.arg(E.Id, 0));
          At && !At->IsRealigned)
        Stored.try_emplace(At->Offset, E.Id);
  // The node that is being checked.
  NodeId Here = 0;
  auto IsSaved = [&](CellId Cell, int64_t Offset) {
    if (!Stored.contains(Offset))
      return false;
    NodeId Store = Stored.at(Offset);
    return Store < Here &&
           Code.dominators().dominates(P.Terms[Store].Segment,
                                       P.Terms[Here].Segment) &&
           isCallers(P, P.Terms.arg(Store, 1), Cell);
  };
  auto IsRecord = [&](int64_t Offset) {
    int64_t Above = Offset + P.Cells[Stack.StackPointer].Width / 8;
    return IsSaved(Stack.FramePointer, Offset) &&
           (Stack.Link == NoId ? Above == -int64_t(Stack.ReturnAddressSize)
                               : IsSaved(Stack.Link, Above));
  };

  auto WritesFramePointer = [&](const Node &N) {
    return N.Marks == Marker::Write && N.Payload == Stack.FramePointerWrite;
  };
  // Where the prologue leaves the two pointers.
  int64_t Bottom = 0;
  std::optional<StackAddress> Anchor;
  for (const Event &E : P.Events) {
    const Node &N = P.Terms[E.Id];
    if (N.IsFrameCode && N.Marks == Marker::StackWrite)
      Bottom = std::min(
          Bottom,
          Places.of(P.Terms.arg(E.Id, 0)).value_or(StackAddress()).Offset);
    else if (N.IsFrameCode && WritesFramePointer(N))
      Anchor = Places.of(P.Terms.arg(E.Id, 0));
  }

  bool IsChained = false;
  for (SegmentId S : seq<SegmentId>(P.Segments.size())) {
    std::optional<StackAddress> StackPointer = Places.onEntry(S),
                                FramePointer =
                                    Places.onEntry(S, Stack.FramePointer);
    for (InstrId Last = NoId; NodeId Id : P.nodes(S)) {
      const Node &N = P.Terms[Id];
      // Lowering leaves such a constant where the rules must be checked.
      if (!isEvent(N.Does) && (N.Kind != Op::Constant || N.Origin == NoId))
        continue;
      Here = Id;
      auto Refuse = [&](StringRef Reason) {
        return RecastRefusal{"frame", Reason, N.Origin};
      };
      bool IsCall = N.Does == Effect::Calls;
      bool HasRecord = FramePointer && !FramePointer->IsRealigned &&
                       IsRecord(FramePointer->Offset - Stack.AboveRecord);
      IsChained |= HasRecord;
      if (Stack.ChainsFrames && IsCall && !HasRecord)
        return Refuse("the frame pointer does not lead to the caller's");
      if (Stack.UnwindsByPrologue && IsCall &&
          (Anchor ? FramePointer != Anchor || Anchor->IsRealigned
                  : StackPointer != StackAddress{Bottom}))
        return Refuse("the unwind tables do not give the frame's address");
      // A rule speaks of the moment at which an instruction starts.
      bool Starts = std::exchange(Last, N.Origin) != N.Origin;
      if (Starts && StackPointer == Places.onEntry(0) &&
          binary_search(Stack.SavedWrites, N.Origin))
        return Refuse("a callee-saved register is written outside the frame");
      if (const UnwindRule *Rule = Stack.ruleAt(N.Origin);
          Rule && (Starts || IsCall) && !Stack.UnwindsByPrologue) {
        std::optional<StackAddress> Base =
            Rule->Base == Stack.StackPointer   ? StackPointer
            : Rule->Base == Stack.FramePointer ? FramePointer
                                               : std::nullopt;
        if (Base != StackAddress{-Rule->Offset})
          return Refuse("the CFI does not give the frame's address");
        if (Rule->OmitsSaved && (IsCall || StackPointer != Places.onEntry(0)))
          return Refuse("the CFI does not say where a register is saved");
        if (!all_of(Rule->Saved, [&](UnwindRule::SavedCell Saved) {
              // On x86, LLVM never says that a pop has restored a register.
              bool IsFreed = Stack.Link != NoId && StackPointer &&
                             Saved.Offset < StackPointer->Offset;
              return IsSaved(Saved.Cell, Saved.Offset) && !IsFreed;
            }))
          return Refuse("the CFI finds a saved register where it is not");
      }
      if (N.Marks == Marker::StackWrite)
        StackPointer = Places.of(P.Terms.arg(Id, 0));
      else if (WritesFramePointer(N))
        FramePointer = Places.of(P.Terms.arg(Id, 0));
    }
  }
  if (Stack.ChainsFrames && !IsChained)
    return RecastRefusal{"frame", "the frame pointer is not set up"};
  return std::nullopt;
}

} // namespace regproof::prover
