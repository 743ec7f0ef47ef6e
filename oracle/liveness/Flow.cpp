#include "oracle/liveness/Flow.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include <deque>

using namespace llvm;

namespace regproof::oracle {

bool ValueFlow::mark(BlockId B, Mark M) {
  if (!Marks[B])
    Marked.push_back(B);
  bool IsNew = !(Marks[B] & M);
  Marks[B] |= M | Touched;
  return IsNew;
}

void ValueFlow::markAccesses(ArrayRef<Access> All) {
  for (const Access &A : All) {
    if (A.Does == Access::Read) {
      if (!(Marks[A.Block] & Stops) && mark(A.Block, NeededIn))
        Worklist.push_back(A.Block);
      continue;
    }
    mark(A.Block, Stops);
    Marks[A.Block] &= ~Gives;
    if (A.Does == Access::Write)
      Marks[A.Block] |= Gives;
  }
}

void ValueFlow::spreadNeeded() {
  while (!Worklist.empty()) {
    BlockId B = Worklist.back();
    Worklist.pop_back();
    for (BlockId Pred : S.Blocks[B].Preds) {
      mark(Pred, NeededOut);
      if (!(Marks[Pred] & Stops) && mark(Pred, NeededIn))
        Worklist.push_back(Pred);
    }
  }
}

void ValueFlow::spreadDefined() {
  for (BlockId B : Marked)
    if (Marks[B] & Gives && Marks[B] & NeededOut)
      Worklist.push_back(B);
  while (!Worklist.empty()) {
    BlockId B = Worklist.back();
    Worklist.pop_back();
    for (BlockId Succ : S.Blocks[B].Succs)
      if (Marks[Succ] & NeededIn && mark(Succ, DefinedIn) &&
          !(Marks[Succ] & Stops))
        Worklist.push_back(Succ);
  }
}

void ValueFlow::emitBlock(BlockId B, ArrayRef<Access> Local,
                          SmallVectorImpl<ValueSegment> &Live) const {
  // While the variable is defined, its segment is the last one in Live.
  bool IsDefined = Marks[B] & DefinedIn;
  if (Slot Begin = Slot::blockBegin(S, B); IsDefined)
    Live.push_back({Begin, Begin, Begin});
  for (const Access &A : Local) {
    if (A.Does == Access::Read) {
      if (IsDefined)
        Live.back().End = std::max(Live.back().End, A.At);
      continue;
    }
    // Defs of one instruction make one value, which the earliest names.
    if (IsDefined && Live.back().Begin.position() == A.At.position() &&
        Live.back().End.phase() == Slot::Dead)
      continue;
    IsDefined = A.Does == Access::Write;
    if (IsDefined)
      Live.push_back({A.At, A.At.with(Slot::Dead), A.At});
  }
  if (IsDefined && Marks[B] & NeededOut)
    Live.back().End = Slot::blockEnd(S, B);
}

bool ValueFlow::solve(ArrayRef<Access> All,
                      SmallVectorImpl<ValueSegment> &Live) {
  markAccesses(All);
  spreadNeeded();
  spreadDefined();
  bool IsNeededAtEntry = !Marks.empty() && Marks.front() & NeededIn;

  std::sort(Marked.begin(), Marked.end());
  for (BlockId B : Marked) {
    ArrayRef<Access> Local =
        All.take_while([&](const Access &A) { return A.Block == B; });
    All = All.drop_front(Local.size());
    emitBlock(B, Local, Live);
    Marks[B] = 0;
  }
  Marked.clear();
  return IsNeededAtEntry;
}

std::optional<Witness> findRead(const Snapshot &S, ArrayRef<Access> All,
                                BlockId From, Slot After) {
  auto NextAccess = [&](BlockId B, Slot Past) -> const Access * {
    const Access *Next = upper_bound(All, Access{B, Past, Access::Write});
    return Next != All.end() && Next->Block == B ? Next : nullptr;
  };
  if (const Access *Next = NextAccess(From, After)) {
    if (Next->Does != Access::Read)
      return std::nullopt;
    return Witness{Next->Source, {From}};
  }

  // Breadth first. The search may come back to From, above After.
  DenseMap<BlockId, BlockId> CameFrom;
  for (std::deque<BlockId> Queue{From}; !Queue.empty(); Queue.pop_front())
    for (BlockId Succ : S.Blocks[Queue.front()].Succs) {
      if (!CameFrom.try_emplace(Succ, Queue.front()).second)
        continue;
      const Access *First = lower_bound(All, Access{Succ, {}, Access::Read});
      if (First == All.end() || First->Block != Succ) {
        Queue.push_back(Succ);
      } else if (First->Does == Access::Read) {
        Witness Found{First->Source, {Succ}};
        do
          Found.Path.push_back(CameFrom[Found.Path.back()]);
        while (Found.Path.back() != From);
        std::reverse(Found.Path.begin(), Found.Path.end());
        return Found;
      }
    }
  return std::nullopt;
}

const ValueSegment *segmentAt(ArrayRef<ValueSegment> Segments, Slot At) {
  const ValueSegment *It = partition_point(
      Segments, [&](const ValueSegment &Seg) { return Seg.End <= At; });
  return It != Segments.end() && It->Begin <= At ? It : nullptr;
}

const ValueSegment *segmentBefore(ArrayRef<ValueSegment> Segments, Slot At) {
  const ValueSegment *It = partition_point(
      Segments, [&](const ValueSegment &Seg) { return Seg.End < At; });
  return It != Segments.end() && It->Begin < At ? It : nullptr;
}

BlockId blockAt(const Snapshot &S, Slot At) {
  // The end of the last block counts as part of it.
  return *partition_point(seq<BlockId>(S.Blocks.size() - 1), [&](BlockId B) {
    return Slot::blockEnd(S, B) <= At;
  });
}

InstrId instrAt(const Snapshot &S, Slot At) {
  BlockId B = blockAt(S, At);
  if (At.position() == Slot::blockBegin(S, B).position() ||
      At >= Slot::blockEnd(S, B))
    return NoId;
  return At.position() - B - 1;
}

} // namespace regproof::oracle
