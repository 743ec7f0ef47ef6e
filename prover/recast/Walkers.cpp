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

std::optional<RecastRefusal> findMisleading(const Flow &Code,
                                            const FramePointers &Places) {
  const Program &P = Code.program();
  const FrameRules &Stack = *P.Stack;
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
      // A rule speaks of the moment at which an instruction starts.
      bool Starts = std::exchange(Last, N.Origin) != N.Origin;
      if (Starts && StackPointer == Places.onEntry(0) &&
          binary_search(Stack.SavedWrites, N.Origin))
        return Refuse("a callee-saved register is written outside the frame");
      if (const UnwindRule *Rule = Stack.ruleAt(N.Origin);
          Rule && (IsCall || (Starts && !Stack.UnwindsByPrologue))) {
        std::optional<StackAddress> Base =
            Rule->Base == Stack.StackPointer   ? StackPointer
            : Rule->Base == Stack.FramePointer ? FramePointer
                                               : std::nullopt;
        if (Base != StackAddress{-Rule->Offset})
          return Refuse("the unwind tables do not give the frame's address");
        if (Rule->OmitsSaved &&
            (IsCall || (!N.IsFrameCode && StackPointer != Places.onEntry(0))))
          return Refuse(
              "the unwind tables do not say where a register is saved");
        if (!Stack.UnwindsByPrologue &&
            !all_of(Rule->Saved, [&](UnwindRule::SavedCell Saved) {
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
