#include "prover/recast/Walkers.h"

using namespace llvm;

namespace regproof::prover {

/// Whether \p V starts with the \p Width bits that \p Cell held as its segment
/// started, or with the signed return address. That this is the caller's value
/// follows from the exits, where it is restored.
static bool isCallers(const Program &P, Value V, CellId Cell, unsigned Width) {
  Piece Bits = P.Terms.pieces(V).front();
  if (P.Terms[Bits.Node].Kind == Op::Freeze && !Bits.Offset &&
      Bits.Width >= Width)
    Bits = P.Terms.pieces(P.Terms.arg(Bits.Node, 0)).front();
  Piece Initial = P.initial(Cell);
  const Node &N = P.Terms[Bits.Node];
  if (P.Stack->Signing && Cell == P.Stack->Link)
    return Bits.Width >= Width && P.Stack->signs(N) && !Bits.Offset;
  return Bits.Width >= Width &&
         ((N.Kind == Op::Incoming && N.Payload == Cell && !Bits.Offset) ||
          (Bits.Node == Initial.Node && Bits.Offset == Initial.Offset));
}

/// By the offset of its address, each store of the prologue whose bytes no
/// other store names.
static SmallDenseMap<int64_t, NodeId, 16>
findLastingStores(const Program &P, const FramePointers &Places) {
  SmallVector<std::pair<int64_t, NodeId>> All;
  for (const Event &E : P.Events)
    if (P.Terms[E.Id].Kind == Op::Store)
      if (std::optional<StackAddress> At = Places.of(P.Terms.arg(E.Id, 0));
          At && !At->IsRealigned)
        All.emplace_back(At->Offset, E.Id);
  std::ranges::sort(All);
  SmallDenseMap<int64_t, NodeId, 16> Lasting;
  int64_t Reached = INT64_MIN;
  for (auto [Index, Store] : enumerate(All)) {
    auto [Begin, Id] = Store;
    int64_t End = Begin + divideCeil(P.Terms[Id].Width, 8);
    if (P.Terms[Id].IsFrameCode && Reached <= Begin &&
        (Index + 1 == All.size() || End <= All[Index + 1].first))
      Lasting[Begin] = Id;
    Reached = std::max(Reached, End);
  }
  return Lasting;
}

std::optional<RecastRefusal> findMisleading(const Flow &Code,
                                            const FramePointers &Places) {
  const Program &P = Code.program();
  const FrameRules &Stack = *P.Stack;
  auto Stored = findLastingStores(P, Places);
  // The node that is being checked.
  NodeId Here = 0;
  auto IsSaved = [&](UnwindRule::SavedCell Saved) {
    if (!Stored.contains(Saved.Offset))
      return false;
    NodeId Store = Stored.at(Saved.Offset);
    return Store < Here &&
           Code.dominators().dominates(P.Terms[Store].Segment,
                                       P.Terms[Here].Segment) &&
           isCallers(P, P.Terms.arg(Store, 1), Saved.Cell, Saved.Width);
  };
  auto IsRecord = [&](int64_t Offset) {
    uint16_t Width = P.Cells[Stack.StackPointer].Width;
    int64_t Above = Offset + Width / 8;
    return IsSaved({Stack.FramePointer, Width, Offset}) &&
           (Stack.Link == NoId ? Above == -int64_t(Stack.ReturnAddressSize)
                               : IsSaved({Stack.Link, Width, Above}));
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
      bool IsInBody =
          (N.Does == Effect::Stores || N.Does == Effect::Volatile) &&
          !N.IsFrameCode && StackPointer != Places.onEntry(0);
      if (Stack.ChainsFrames && (IsCall || IsInBody) && !HasRecord)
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
              return IsSaved(Saved) && !IsFreed;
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
